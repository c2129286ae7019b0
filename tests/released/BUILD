load("//tests/python:python_test.bzl", "python_test")

python_test(
    name = "released_test",
    size = "small",
    data = [
        "facts.py",
        "facts.txt",
        "probes.py",
        "//client:mandel",
        "//client:mandel-load",
        "//deploy:chart",
        "//server:mandel-server",
    ] + glob(["stored/**"]),
)

cc_test(
    name = "library_test",
    size = "small",
    srcs = ["library_test.cc"],
    data = [
        "//server:mandel-server",
        # The other released labels, which need only exist.
        "//bazel:abseil",
        "//bazel:grpc",
        "//bazel:grpc_cpp_plugin",
        "//bazel:protobuf",
        "//bazel:protoc",
    ],
    tags = ["no-asan"],
    deps = [
        "//client",
        "//client:frame_sink",
        "//client:options",
        "//tests/rig:process",
        "@conda//:gtest_main",
    ],
)
