load("//tests/python:python_test.bzl", "python_acceptance_test", "python_test")

package(default_testonly = True)

PROGRAMS = [
    "//client:mandel",
    "//client:mandel-load",
    "//tests/e2e:server",
]

SERVER = {"SERVER": "$(rootpath //tests/e2e:server)"}

cc_library(
    name = "authority",
    srcs = ["authority.cc"],
    hdrs = ["authority.h"],
    deps = [
        "@conda//:absl",
        "@conda//:openssl",
    ],
)

cc_library(
    name = "stock_channel",
    srcs = ["stock_channel.cc"],
    hdrs = ["stock_channel.h"],
    deps = [
        "@conda//:absl",
        "@conda//:grpc",
    ],
)

cc_library(
    name = "watched_server",
    srcs = ["watched_server.cc"],
    hdrs = ["watched_server.h"],
    deps = [
        "//client",
        "//tests/http:peer",
        "//tests/rig:process",
        "@conda//:absl",
    ],
)

cc_test(
    name = "access_test",
    size = "small",
    srcs = ["access_test.cc"],
    deps = [
        ":authority",
        "//program",
        "//server/access",
        "//tests/rig:scratch_folder",
        "//tests/rig:status_matchers",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "log_test",
    size = "small",
    srcs = ["log_test.cc"],
    tags = ["tsan"],
    deps = [
        "//server/plan",
        "//server/telemetry",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "security_test",
    srcs = ["security_test.cc"],
    data = PROGRAMS,
    env = SERVER,
    deps = [
        ":authority",
        ":stock_channel",
        ":watched_server",
        "//tests/rig:scratch_folder",
        "//tests/rig:status_matchers",
        "@conda//:gtest_main",
        "@conda//:openssl",
    ],
)

cc_test(
    name = "running_test",
    srcs = ["running_test.cc"],
    data = [
        "//tests/e2e:emulated-server",
        "//tests/e2e:server",
    ],
    env = SERVER,
    deps = [
        ":stock_channel",
        ":watched_server",
        "//tests/e2e:requests",
        "//tests/engine:rig",
        "//tests/rig:status_matchers",
        "@conda//:gtest_main",
    ],
)

OPERATED = [
    "operated.py",
    "//proto:mandel/v1/renderer.proto",
    "//server:mandel-server",
]

python_test(
    name = "callers_test",
    data = OPERATED,
)

python_test(
    name = "peers_test",
    data = OPERATED + ["//client:mandel"],
)

python_acceptance_test(
    name = "limits_test",
    data = OPERATED,
)

python_acceptance_test(
    name = "monitoring_test",
    data = OPERATED + [
        "alerts_test.yaml",
        "//:docs/operations.md",
        "//deploy/monitoring:alerts.yaml",
        "//deploy/monitoring:dashboard.json",
    ],
)

python_acceptance_test(
    name = "slow_link_test",
    data = OPERATED,
)

python_acceptance_test(
    name = "soak_test",
    data = OPERATED,
)

python_acceptance_test(
    name = "stopping_test",
    data = OPERATED + [
        "//client:mandel",
        "//tests/e2e:emulated-server",
    ],
)

python_acceptance_test(
    name = "strangers_test",
    data = OPERATED,
)
