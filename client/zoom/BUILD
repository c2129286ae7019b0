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
        "//:status_macros",
        "//client",
        "//client:text",
        "//client/location",
        "//client/program",
        "//client/program:client_side",
        "//client/spread",
        "//kernels/exact",
        "//kernels/png:png_encoder",
        "@conda//:absl",
        "@conda//:mpfr",
    ],
)
