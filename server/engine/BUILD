load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "engine",
    visibility = [
        "//server:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//formats",
        "//formats/png:encoder",
        "//formats/webp:encoder",
        "//kernels:patch",
        "//kernels/cpu:patch_run",
        "//kernels/exact",
        "//program:mutex",
        "//program:status_macros",
        "//server:clock",
        "//server/devices",
        "//server/plan",
        "@conda//:absl",
    ],
)
