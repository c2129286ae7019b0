cc_library(
    name = "fake_server",
    testonly = True,
    srcs = ["fake_server.cc"],
    hdrs = ["fake_server.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//proto:renderer",
        "@conda//:absl",
        "@conda//:grpc",
    ],
)

cc_test(
    name = "client_test",
    size = "small",
    srcs = [
        "channel_test.cc",
        "client_test.cc",
        "lookup_test.cc",
    ],
    deps = [
        ":fake_server",
        "//client",
        "//tests/rig:status_matchers",
        "@conda//:absl",
        "@conda//:grpc",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "pictures_test",
    size = "small",
    srcs = [
        "location_test.cc",
        "output_file_test.cc",
        "real_server.h",
        "split_frame_test.cc",
    ],
    data = ["//server:mandel-server"],
    tags = ["no-asan"],
    deps = [
        ":fake_server",
        "//client",
        "//tests/oracle:picture",
        "//tests/rig:process",
        "//tests/rig:scratch_folder",
        "//tests/rig:status_matchers",
        "@conda//:absl",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "mandel_load_test",
    size = "small",
    srcs = ["mandel_load_test.cc"],
    data = ["//client:mandel-load"],
    deps = [
        ":fake_server",
        "//tests/rig:scratch_folder",
        "//tests/rig:shell",
        "@conda//:absl",
        "@conda//:gtest_main",
        "@conda//:json",
    ],
)

cc_test(
    name = "mandel_test",
    size = "small",
    srcs = ["mandel_test.cc"],
    data = ["//client:mandel"],
    deps = [
        ":fake_server",
        "//program:version",
        "//tests/rig:scratch_folder",
        "//tests/rig:shell",
        "@conda//:absl",
        "@conda//:gtest_main",
        "@conda//:protobuf",
    ],
)

cc_test(
    name = "measuring_test",
    size = "small",
    srcs = ["measuring_test.cc"],
    deps = [
        "//client/load",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "retry_test",
    size = "small",
    srcs = ["retry_test.cc"],
    deps = [
        "//client",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "target_test",
    size = "small",
    srcs = ["target_test.cc"],
    deps = [
        "//client",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "time_left_test",
    size = "small",
    srcs = ["time_left_test.cc"],
    deps = [
        "//client/frontend",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "verifier_test",
    size = "small",
    srcs = ["verifier_test.cc"],
    deps = [
        "//client/load",
        "@conda//:gtest_main",
        "@conda//:png",
        "@conda//:webp",
    ],
)

cc_test(
    name = "workload_test",
    size = "small",
    srcs = ["workload_test.cc"],
    deps = [
        "//client/load",
        "//kernels/exact",
        "@conda//:gtest_main",
    ],
)
