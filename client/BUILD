# Other projects build the library with dependencies of their own, as old as Debian 12's. So:
# - CMakeLists.txt compiles every source directly in this folder, and those of its deps, which it lists;
# - it depends on gRPC, Protobuf and Abseil alone, through the labels in //bazel and never @conda;
# - it passes no std::string_view to Abseil, whose string_view may be another type.

load("//bazel:unit.bzl", "cc_unit")

# All of this folder but the library, which may not depend on them.
package_group(
    name = "programs",
    packages = [
        "-//client",
        "//client/...",
    ],
)

cc_unit(
    name = "client",
    hdrs = glob(
        ["*.h"],
        exclude = [
            "frame_sink.h",
            "options.h",
        ],
    ),
    visibility = ["//visibility:public"],
    deps = [
        ":frame_sink",
        ":options",
        "//bazel:abseil",
        "//bazel:grpc",
        "//formats:portable",
        "//formats/png:joiner",
        "//program:mutex",
        "//program:status_macros",
        "//program:text",
        "//program:writing",
        "//proto:renderer",
    ],
)

# Most of a short command's time goes to the dynamic loader, which looks for each symbol in some
# ninety libraries in turn. So those that define the most come first.
cc_binary(
    name = "mandel",
    linkopts = [
        "-lgrpc",
        "-lprotobuf",
        "-lstdc++",
        "-lc",
    ],
    visibility = ["//visibility:public"],
    deps = ["//client/cli"],
)

cc_binary(
    name = "mandel-load",
    visibility = ["//visibility:public"],
    deps = ["//client/load:main"],
)

cc_library(
    name = "frame_sink",
    hdrs = ["frame_sink.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//bazel:abseil",
        "//proto:renderer",
    ],
)

cc_library(
    name = "options",
    hdrs = ["options.h"],
    visibility = ["//visibility:public"],
    deps = ["//bazel:abseil"],
)
