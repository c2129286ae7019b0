load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "exact",
    srcs = glob(["*.cc"]),
    hdrs = glob(
        ["*.h"],
        exclude = ["plain_signs.h"],
    ),
    visibility = [
        "//client:programs",
        "//kernels:users",
    ],
    deps = [
        ":plain_signs",
        "//kernels/math",
        "@conda//:absl",
        "@conda//:mpfr",
    ],
)

cc_library(
    name = "plain_signs",
    hdrs = ["plain_signs.h"],
    visibility = ["//client:programs"],
    deps = ["@conda//:absl"],
)
