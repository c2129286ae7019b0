exports_files(
    ["version-1.png"],
    visibility = ["//tests:__subpackages__"],
)

cc_test(
    name = "location_test",
    size = "small",
    srcs = ["location_test.cc"],
    data = ["version-1.png"],
    deps = [
        "//client/location",
        "//client/png",
        "//tests/rig:scratch_folder",
        "//tests/rig:status_matchers",
        "@conda//:absl",
        "@conda//:gtest_main",
    ],
)
