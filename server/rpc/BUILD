load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "rpc",
    # Its time is all in gRPC.
    cold = True,
    visibility = [
        "//server:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//formats",
        "//formats/location",
        "//program:mutex",
        "//program:status_macros",
        "//proto:health_messages",
        "//proto:messages",
        "//server:service",
        "//server/access",
        "//server/engine",
        "//server/plan",
        "@conda//:absl",
        "@conda//:grpc",
        "@conda//:zlib",
    ],
)
