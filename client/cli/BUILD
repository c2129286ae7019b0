load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "cli",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    cold = True,
    visibility = ["//client:__pkg__"],
    deps = [
        "//program:status_macros",
        "//client",
        "//program:text",
        "//formats",
        "//formats/location",
        "//formats/png",
        "//program",
        "//client/frontend",
        "//client/spread",
        "//client/zoom",
        "@conda//:absl",
        "@conda//:protobuf",
    ],
)
