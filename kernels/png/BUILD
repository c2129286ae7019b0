load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "png_encoder",
    srcs = ["png_encoder.cc"],
    hdrs = ["png_encoder.h"],
    # Vectorises the row filter.
    copts = ["-fvect-cost-model=dynamic"],
    visibility = [
        "//client/spread:__pkg__",
        "//client/zoom:__pkg__",
        "//kernels:users",
    ],
    deps = [
        "@conda//:absl",
        "@conda//:isal",
        "@conda//:png",
        "@conda//:zlib",
    ],
)
