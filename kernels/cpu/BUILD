cc_library(
    name = "patch_run",
    srcs = ["patch_run.cc"],
    hdrs = [
        "patch_run.h",
        "samples.h",
    ],
    # That leaves AVX-512, AVX2 and SSE2. The others add nothing that these loops use.
    defines = ["HWY_DISABLED_TARGETS=(HWY_SSSE3+HWY_SSE4+HWY_AVX3_DL+HWY_AVX3_ZEN4+HWY_AVX3_SPR+HWY_AVX10_2)"],
    textual_hdrs = glob(["*-inl.h"]),
    visibility = [
        "//server/devices:__subpackages__",
        "//server/engine:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//kernels:patch",
        "//kernels/math",
        "@conda//:hwy",
    ],
)
