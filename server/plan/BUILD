load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "plan",
    visibility = [
        "//server:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//formats",
        "//formats/webp",
        "//kernels:patch",
        "//kernels:tile_grid",
        "//kernels/exact",
        "//kernels/math",
        "//program:status_macros",
        "//proto:messages",
        "@conda//:absl",
        "@conda//:mpfr",
    ],
)
