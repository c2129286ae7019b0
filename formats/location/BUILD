load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "location",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    cold = True,
    visibility = ["//formats:users"],
    deps = [
        "//program:status_macros",
        "//program:text",
        "//formats/png",
        "//program",
        "//kernels:tile_grid",
        "//formats",
        "//kernels/exact",
        "@conda//:absl",
        "@conda//:boost_url",
        "@conda//:json",
        "@conda//:mpfr",
        "@conda//:toml",
    ],
)
