load("@conda//:paths.bzl", "PREFIX")

package(default_testonly = True)

cc_library(
    name = "open_service",
    hdrs = ["open_service.h"],
    deps = [
        "//server:service",
        "//tests/engine:rig",
    ],
)

cc_test(
    name = "router_test",
    size = "small",
    srcs = ["router_test.cc"],
    deps = [
        ":open_service",
        "//server/http",
        "//tests/engine:rig",
        "@conda//:absl",
        "@conda//:gtest_main",
    ],
)

cc_library(
    name = "peer",
    srcs = ["peer.cc"],
    hdrs = ["peer.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "@conda//:absl",
        "@conda//:openssl",
    ],
)

cc_test(
    name = "server_test",
    srcs = ["server_test.cc"],
    tags = ["tsan"],
    deps = [
        ":open_service",
        ":peer",
        "//server/http",
        "//tests/engine:rig",
        "@conda//:absl",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "accept_test",
    size = "small",
    srcs = ["accept_test.cc"],
    deps = [
        ":open_service",
        ":peer",
        "//server/http",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "program_test",
    srcs = [
        "program_test.cc",
        "tls_test.cc",
    ],
    data = [
        "//client:mandel",
        "//tests/e2e:server",
    ],
    env = {
        "OPENSSL": PREFIX + "/bin/openssl",
        "SERVER": "$(rootpath //tests/e2e:server)",
    },
    deps = [
        ":peer",
        "//tests/rig:process",
        "//tests/rig:scratch_folder",
        "@conda//:gtest_main",
    ],
)
