load("//tests/python:python_test.bzl", "python_acceptance_test")

package(default_testonly = True)

cc_test(
    name = "tiles_test",
    timeout = "long",
    srcs = [
        "pyramid_test.cc",
        "readers.cc",
        "readers.h",
        "tiles_test.cc",
        "webp_test.cc",
    ],
    data = [
        "version-1.journal",
        "//tests/e2e:server",
        "//tests/formats:version-2.webp",
    ],
    env = {"SERVER": "$(rootpath //tests/e2e:server)"},
    linkopts = ["-lsqlite3"],
    deps = [
        "//client",
        "//client/tiles",
        "//formats/location",
        "//formats/webp",
        "//tests/client:fake_server",
        "//tests/commands:rig",
        "//tests/rig:status_matchers",
        "@conda//:absl",
        "@conda//:gtest_main",
        "@conda//:json",
        "@conda//:zlib",
    ],
)

python_acceptance_test(
    name = "other_readers_test",
    data = [
        "//client:mandel",
        "//server:mandel-server",
    ],
    environments = ["e2e"],
)
