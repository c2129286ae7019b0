cc_library(
    name = "loops",
    hdrs = ["samples.h"],
    # That leaves AVX-512, AVX2 and SSE2. The others add nothing that these loops use.
    defines = ["HWY_DISABLED_TARGETS=(HWY_SSSE3+HWY_SSE4+HWY_AVX3_DL+HWY_AVX3_ZEN4+HWY_AVX3_SPR+HWY_AVX10_2)"],
    textual_hdrs = glob(["*-inl.h"]),
    deps = [
        "//kernels:patch",
        "//kernels/math",
        "@conda//:hwy",
    ],
)

cc_library(
    name = "patch_run",
    srcs = ["patch_run.cc"],
    hdrs = ["patch_run.h"],
    visibility = [
        "//server/devices:__subpackages__",
        "//server/engine:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [":loops"],
)

cc_library(
    name = "resample",
    srcs = ["resample.cc"],
    hdrs = ["resample.h"],
    implementation_deps = [":loops"],
    visibility = [
        "//client/zoom:__pkg__",
        "//tests:__subpackages__",
    ],
)
