load("//bazel:proto.bzl", "cc_messages", "cc_stubs")

exports_files(
    ["mandel/v1/renderer.proto"],
    visibility = ["//tests:__subpackages__"],
)

cc_messages(
    name = "messages",
    src = "mandel/v1/renderer.proto",
    cold = True,
    visibility = [
        "//client:__subpackages__",
        "//server/rpc:__pkg__",
        "//tests:__subpackages__",
    ],
)

# The server registers its methods by hand, so only clients need these.
cc_stubs(
    name = "renderer",
    src = "mandel/v1/renderer.proto",
    # They only pass calls on, and most of their code is for a server.
    cold = True,
    messages = ":messages",
    visibility = [
        "//client:__subpackages__",
        "//tests:__subpackages__",
    ],
)

cc_messages(
    name = "health",
    src = "grpc/health/v1/health.proto",
    cold = True,
    visibility = [
        "//server/rpc:__pkg__",
        "//tests:__subpackages__",
    ],
    alwayslink = True,
)
