package(default_testonly = True)

cc_library(
    name = "rig",
    srcs = ["rig.cc"],
    hdrs = ["rig.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//formats",
        "//program:status_macros",
        "//server/devices",
        "//server/engine",
        "//server/plan",
        "//tests/rig:specs",
        "//tests/rig:tsan_suppressions",
        "@conda//:absl",
        "@conda//:mpfr",
    ],
)

cc_library(
    name = "exact_views",
    srcs = ["exact_views.cc"],
    hdrs = ["exact_views.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":rig",
        "//formats",
        "//kernels/exact",
        "//tests/oracle:exact_view",
        "//tests/oracle:picture",
        "@conda//:absl",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "engine_test",
    size = "small",
    srcs = [
        "balance_test.cc",
        "engine_test.cc",
        "fairness_test.cc",
        "manual_device.h",
        "references_test.cc",
        "simulation_test.cc",
    ],
    tags = ["tsan"],
    deps = [
        ":rig",
        "//kernels/cpu:patch_run",
        "//server/engine",
        "//tests/rig:status_matchers",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "formulas_test",
    timeout = "long",
    srcs = ["formulas_test.cc"],
    deps = [
        ":exact_views",
        "//formats",
        "//kernels/exact",
        "//tests/oracle:exact_view",
        "//tests/oracle:picture",
        "//tests/oracle:reference_cases",
        "@conda//:absl",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "map_test",
    timeout = "long",
    srcs = ["map_test.cc"],
    deps = [
        ":exact_views",
        "//formats",
        "//kernels/exact",
        "//server/plan",
        "//tests/oracle:exact_view",
        "//tests/oracle:reference_cases",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "pictures_test",
    # Seconds in an ordinary build, but minutes under ASan.
    timeout = "long",
    srcs = [
        "exact_counts_test.cc",
        "light_test.cc",
        "minibrot_test.cc",
        "pictures_test.cc",
        "pixel_version_test.cc",
        "samples_test.cc",
    ],
    data = glob(["pixels-*.txt"]),
    deps = [
        ":exact_views",
        ":rig",
        "//formats",
        "//kernels/exact",
        "//kernels/math",
        "//tests/oracle:exact_view",
        "//tests/oracle:picture",
        "//tests/oracle:reference_cases",
        "//tests/rig:status_matchers",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "webp_test",
    size = "small",
    srcs = ["webp_test.cc"],
    tags = ["tsan"],
    deps = [
        ":rig",
        "//server/engine",
        "//tests/oracle:picture",
        "//tests/rig:status_matchers",
        "@conda//:gtest_main",
    ],
)

cc_test(
    name = "survey_test",
    timeout = "long",
    srcs = ["survey_test.cc"],
    tags = ["tsan"],
    deps = [
        ":rig",
        "//formats",
        "//tests/oracle:picture",
        "//tests/oracle:reference_cases",
        "//tests/rig:status_matchers",
        "@conda//:gtest_main",
    ],
)
