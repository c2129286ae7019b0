load("//bazel:unit.bzl", "cc_unit")

# What `mandel` and `mandel-load` share.
cc_unit(
    name = "frontend",
    cold = True,
    visibility = [
        "//client:programs",
        "//tests:__subpackages__",
    ],
    deps = [
        "//client:options",
        "//formats",
        "//program",
        "//program:status_macros",
        "//program:text",
        "//proto:messages",
        "@conda//:absl",
        "@conda//:indicators",
    ],
)
