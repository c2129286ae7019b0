package(default_testonly = True)

# Link this in the place of //kernels/cuda:machine_code.
cc_library(
    name = "emulated_kernels",
    srcs = ["emulated_kernels.cc"],
    # A GPU clamps a float that does not fit an integer, and x86 does not. Here that is a SIGILL.
    copts = [
        "-fsanitize=float-cast-overflow",
        "-fsanitize-trap=float-cast-overflow",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//kernels/cuda:sources",
        "//tests/cuda_emulator",
    ],
    alwayslink = True,
)

cc_library(
    name = "conformance_tests",
    srcs = ["conformance_test.cc"],
    visibility = ["//tests/gpu:__pkg__"],
    deps = [
        "//formats",
        "//server/devices:open_devices",
        "//tests/engine:exact_views",
        "//tests/oracle:picture",
        "//tests/oracle:reference_cases",
        "@conda//:gtest_main",
        "@conda//:hwy",
    ],
    alwayslink = True,
)

cc_test(
    name = "cuda_conformance_test",
    tags = ["tsan"],
    visibility = ["//tests/gpu:__pkg__"],
    deps = [
        ":conformance_tests",
        ":emulated_kernels",
        "//tests/cuda_emulator:from_environment",
    ],
)

cc_test(
    name = "stream_pool_test",
    srcs = [
        "open_devices_test.cc",
        "pool_rules_test.cc",
        "service.h",
        "stream_pool_test.cc",
    ],
    tags = ["tsan"],
    deps = [
        ":emulated_kernels",
        "//server/devices:open_devices",
        "//tests/engine:rig",
        "//tests/rig:status_matchers",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "cpu_test",
    srcs = ["cpu_test.cc"],
    tags = ["tsan"],
    deps = [
        "//server/devices",
        "//tests/engine:rig",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "crossing_test",
    timeout = "long",
    srcs = ["crossing_test.cc"],
    deps = [
        ":emulated_kernels",
        "//formats",
        "//formats/location",
        "//server/devices:open_devices",
        "//tests/cuda_emulator:from_environment",
        "//tests/engine:exact_views",
        "//tests/oracle:picture",
        "@conda//:gtest_main",
    ],
)
