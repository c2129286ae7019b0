load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "plan",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//server:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//program:status_macros",
        "//kernels:patch",
        "//kernels:tile_grid",
        "//formats",
        "//kernels/exact",
        "//kernels/math",
        "@conda//:absl",
        "//proto:messages",
    ],
)
