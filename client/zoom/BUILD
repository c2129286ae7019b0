load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "zoom",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    cold = True,
    visibility = [
        "//client:programs",
        "//tests:__subpackages__",
    ],
    deps = [
        "//program:status_macros",
        "//client",
        "//program:text",
        "//formats/location",
        "//program",
        "//client/frontend",
        "//client/spread",
        "//formats",
        "//kernels/exact",
        "//formats/png:encoder",
        "@conda//:absl",
        "@conda//:mpfr",
    ],
)
