load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "spread",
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
        "//client/location",
        "//client/png",
        "//kernels/png:png_encoder",
        "@conda//:absl",
        "@conda//:png",
    ],
)
