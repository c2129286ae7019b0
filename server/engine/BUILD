load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "engine",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = [
        "//server:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//program:status_macros",
        "//kernels:patch",
        "//kernels/exact",
        "//formats/png:encoder",
        "//server:clock",
        "//server/devices",
        "//server/plan",
        "@conda//:absl",
    ],
)
