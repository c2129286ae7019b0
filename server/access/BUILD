load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "access",
    cold = True,
    visibility = [
        "//server:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//program",
        "//program:mutex",
        "//program:status_macros",
        "//server:clock",
        "@conda//:absl",
        "@conda//:openssl",
    ],
)
