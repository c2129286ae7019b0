load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "zoom",
    cold = True,
    visibility = [
        "//client:programs",
        "//tests:__subpackages__",
    ],
    deps = [
        "//client",
        "//client/frontend",
        "//client/spread",
        "//formats",
        "//formats/location",
        "//formats/png:encoder",
        "//kernels/exact",
        "//program",
        "//program:status_macros",
        "//program:text",
        "@conda//:absl",
        "@conda//:mpfr",
    ],
)
