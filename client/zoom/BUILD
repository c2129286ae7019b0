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
        "//formats",
        "//formats/location",
        "//formats/png",
        "//formats/png:encoder",
        "//kernels/cpu:resample",
        "//program",
        "//program:status_macros",
        "//program:text",
        "//program:writing",
        "@conda//:absl",
        "@conda//:isal",
        "@conda//:mpfr",
    ],
)
