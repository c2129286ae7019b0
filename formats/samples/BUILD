load("//bazel:unit.bzl", "cc_unit")

# Files that hold the format `samples`.
cc_unit(
    name = "samples",
    visibility = ["//formats:users"],
    deps = [
        "//kernels:patch",
        "@conda//:absl",
        "@conda//:openexr",
    ],
)
