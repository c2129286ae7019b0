package(default_testonly = True)

# The real server on emulated GPUs. tests/cuda_emulator/from_environment.cc lists its settings.
cc_binary(
    name = "emulated-server",
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//server:main",
        "//tests/cuda_emulator:from_environment",
        "//tests/devices:emulated_kernels",
    ],
)

alias(
    name = "server",
    actual = select({
        "//bazel:sanitizer": ":emulated-server",
        "//conditions:default": "//server:mandel-server",
    }),
    visibility = ["//tests:__subpackages__"],
)

cc_library(
    name = "requests",
    srcs = ["requests.cc"],
    hdrs = ["requests.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//client",
        "//program:status_macros",
        "//server/plan",
        "//tests/rig:specs",
        "@conda//:absl",
    ],
)

cc_test(
    name = "service_test",
    # Seconds in an ordinary build, but minutes under ASan.
    timeout = "long",
    srcs = ["service_test.cc"],
    data = [
        ":emulated-server",
        ":server",
        "//client:mandel",
        "//client:mandel-load",
    ],
    env = {"SERVER": "$(rootpath :server)"},
    deps = [
        ":requests",
        "//client",
        "//tests/engine:rig",
        "//tests/oracle:picture",
        "//tests/oracle:reference_cases",
        "//tests/rig:process",
        "//tests/rig:scratch_folder",
        "//tests/rig:status_matchers",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "acceptance_test",
    srcs = ["acceptance_test.cc"],
    data = [
        ":emulated-server",
        "//client:mandel",
        "//server:mandel-server",
    ],
    tags = [
        "acceptance",
        "manual",
    ],
    deps = [
        "//tests/engine:rig",
        "//tests/oracle:picture",
        "//tests/rig:process",
        "//tests/rig:scratch_folder",
        "@conda//:gtest_main",
    ],
)
