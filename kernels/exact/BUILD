load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "exact",
    visibility = [
        "//client:programs",
        "//kernels:users",
    ],
    deps = [
        "//kernels/math",
        "@conda//:absl",
        "@conda//:mpfr",
    ],
)
