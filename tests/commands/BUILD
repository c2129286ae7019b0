package(default_testonly = True)

cc_library(
    name = "rig",
    srcs = ["rig.cc"],
    hdrs = ["rig.h"],
    data = [
        "//client:mandel",
        "//tests/e2e:server",
    ],
    visibility = ["//tests/tiles:__pkg__"],
    deps = [
        "//tests/oracle:picture",
        "//tests/rig:process",
        "//tests/rig:scratch_folder",
        "//tests/rig:shell",
        "@conda//:absl",
        "@conda//:gtest_main",
    ],
)

cc_library(
    name = "relay",
    srcs = ["relay.cc"],
    hdrs = ["relay.h"],
    deps = [
        "//client",
        "//tests/client:fake_server",
    ],
)

cc_test(
    name = "commands_test",
    timeout = "long",
    srcs = [
        "formulas_test.cc",
        "from_test.cc",
        "inputs_test.cc",
        "map_film_test.cc",
        "outputs_test.cc",
        "split_test.cc",
        "terminal_test.cc",
        "zoom_test.cc",
    ],
    data = [
        "//:docs/commands.md",
        "//tests/e2e:server",
        "//tests/formats:inputs",
        "//tests/formats:version-1.png",
        "//tests/formats:version-2.exr",
        "//tests/formats:version-2.png",
        "//tests/formats:version-2-formula.png",
    ],
    env = {"SERVER": "$(rootpath //tests/e2e:server)"},
    deps = [
        ":relay",
        ":rig",
        "//client",
        "//client/zoom",
        "//formats",
        "//formats/location",
        "//formats/png",
        "@conda//:absl",
        "@conda//:gtest_main",
        "@conda//:json",
        "@conda//:mpfr",
        "@conda//:openexr",
    ],
)

cc_test(
    name = "film_test",
    srcs = ["film_test.cc"],
    data = ["//tests/e2e:server"],
    env = {"SERVER": "$(rootpath //tests/e2e:server)"},
    tags = [
        "acceptance",
        "manual",
    ],
    deps = [
        ":rig",
        "//client",
        "//formats/location",
        "@conda//:absl",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "fleet_test",
    timeout = "long",
    srcs = ["fleet_test.cc"],
    data = ["//tests/e2e:server"],
    env = {"SERVER": "$(rootpath //tests/e2e:server)"},
    tags = [
        "acceptance",
        "manual",
    ],
    deps = [
        ":rig",
        "//client",
        "@conda//:absl",
        "@conda//:gtest_main",
    ],
)
