load("//bazel:proto.bzl", "proto_sources")
load("//bazel:unit.bzl", "cc_unit")

package(default_visibility = [
    "//client:__subpackages__",
    "//formats:__subpackages__",
    "//server:__subpackages__",
    "//tests:__subpackages__",
])

exports_files(["mandel/v1/renderer.proto"])

proto_sources(
    name = "generated_messages",
    src = "mandel/v1/renderer.proto",
)

cc_unit(
    name = "messages",
    srcs = ["mandel/v1/renderer.pb.cc"],
    hdrs = ["mandel/v1/renderer.pb.h"],
    cold = True,
    includes = ["."],
    deps = ["//bazel:protobuf"],
)

proto_sources(
    name = "generated_stubs",
    src = "mandel/v1/renderer.proto",
    stubs = True,
)

# The server registers its methods by hand, so only clients need the stubs.
cc_unit(
    name = "renderer",
    srcs = ["mandel/v1/renderer.grpc.pb.cc"],
    hdrs = ["mandel/v1/renderer.grpc.pb.h"],
    cold = True,
    deps = [
        ":messages",
        "//bazel:grpc",
    ],
)

proto_sources(
    name = "health",
    src = "grpc/health/v1/health.proto",
)

cc_unit(
    name = "health_messages",
    srcs = ["grpc/health/v1/health.pb.cc"],
    hdrs = ["grpc/health/v1/health.pb.h"],
    cold = True,
    includes = ["."],
    deps = ["//bazel:protobuf"],
)
