load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "spread",
    cold = True,
    visibility = [
        "//client:programs",
        "//tests:__subpackages__",
    ],
    deps = [
        "//client",
        "//formats",
        "//formats/location",
        "//formats/png:joiner",
        "//program:mutex",
        "//program:status_macros",
        "@conda//:absl",
    ],
)
