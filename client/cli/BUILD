load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "cli",
    cold = True,
    visibility = ["//client:__pkg__"],
    deps = [
        "//client",
        "//client/frontend",
        "//client/tiles",
        "//client/zoom",
        "//formats",
        "//formats/location",
        "//formats/png",
        "//formats/samples",
        "//kernels:tile_grid",
        "//program",
        "//program:status_macros",
        "//program:text",
        "@conda//:absl",
        "@conda//:protobuf",
    ],
)
