package(default_testonly = True)

# A library, so that the GPU check can carry these tests to other CPUs.
cc_library(
    name = "patch_run_tests",
    srcs = ["patch_run_test.cc"],
    visibility = ["//tests/gpu:__pkg__"],
    deps = [
        "//kernels/cpu:patch_run",
        "//kernels/math",
        "@conda//:gtest_main",
        "@conda//:hwy",
    ],
    alwayslink = True,
)

cc_test(
    name = "kernels_test",
    deps = [":patch_run_tests"],
)

cc_test(
    name = "exact_test",
    size = "small",
    srcs = ["exact_test.cc"],
    deps = [
        "//kernels/exact",
        "//kernels/math",
        "@conda//:gtest_main",
    ],
)
