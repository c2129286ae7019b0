load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "cli",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    cold = True,
    visibility = ["//client:__pkg__"],
    deps = [
        "//:status_macros",
        "//client",
        "//client:text",
        "//client/location",
        "//client/png",
        "//client/program",
        "//client/program:client_side",
        "//client/spread",
        "//client/zoom",
        "@conda//:absl",
        "@conda//:protobuf",
    ],
)
