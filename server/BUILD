load("//bazel:unit.bzl", "cc_unit")

cc_library(
    name = "allocator",
    hdrs = ["allocator.h"],
    visibility = ["//tests/bench:__pkg__"],
)

cc_library(
    name = "clock",
    hdrs = ["clock.h"],
    visibility = [":__subpackages__"],
)

cc_unit(
    name = "service",
    srcs = [
        "readings.cc",
        "service.cc",
    ],
    hdrs = ["service.h"],
    cold = True,
    visibility = [
        "//server/http:__pkg__",
        "//server/rpc:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//formats",
        "//program:mutex",
        "//program:version",
        "//server/access",
        "//server/engine",
        "//server/plan",
        "//server/telemetry",
        "@conda//:absl",
    ],
)

# All of the server but CUDA, so that tests can link it to the emulator.
cc_unit(
    name = "main",
    srcs = [
        "main.cc",
        "ports.cc",
        "settings.cc",
        "stop_request.cc",
    ],
    hdrs = [
        "ports.h",
        "settings.h",
        "stop_request.h",
    ],
    cold = True,
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":allocator",
        ":service",
        "//program",
        "//program:mutex",
        "//program:status_macros",
        "//server/devices:open_devices",
        "//server/http",
        "//server/rpc",
        "@conda//:absl",
    ],
    alwayslink = True,
)

cc_binary(
    name = "mandel-server",
    visibility = ["//visibility:public"],
    deps = [
        ":main",
        "//kernels/cuda:machine_code",
    ],
)
