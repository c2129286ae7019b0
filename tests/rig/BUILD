# What tests in any folder may need.
package(
    default_testonly = True,
    default_visibility = ["//tests:__subpackages__"],
)

cc_library(
    name = "process",
    srcs = ["process.cc"],
    hdrs = ["process.h"],
    deps = ["@conda//:absl"],
)

cc_library(
    name = "scratch_folder",
    hdrs = ["scratch_folder.h"],
    deps = [
        "@conda//:absl",
        "@conda//:gtest_main",
    ],
)

cc_library(
    name = "shell",
    srcs = ["shell.cc"],
    hdrs = ["shell.h"],
    deps = [
        ":process",
        ":scratch_folder",
        "@conda//:absl",
        "@conda//:gtest_main",
    ],
)

cc_library(
    name = "status_matchers",
    hdrs = ["status_matchers.h"],
    deps = [
        "@conda//:absl",
        "@conda//:gtest_main",
    ],
)

cc_library(
    name = "tsan_suppressions",
    srcs = ["tsan_suppressions.cc"],
    alwayslink = True,
)

cc_library(
    name = "specs",
    srcs = ["specs.cc"],
    hdrs = ["specs.h"],
    deps = ["//server/plan"],
)
