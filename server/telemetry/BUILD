load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "telemetry",
    visibility = [
        "//server:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//program:mutex",
        "//program:text",
        "//server/engine",
        "@conda//:absl",
        "@conda//:json",
        "@conda//:prometheus",
    ],
)
