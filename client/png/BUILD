load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "png",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    cold = True,
    visibility = [
        "//client:programs",
        "//tests:__subpackages__",
    ],
    deps = [
        "@conda//:absl",
        "@conda//:isal",
        "@conda//:png",
    ],
)
