load("//bazel:cuda.bzl", "cuda_library")
load("//bazel:unit.bzl", "cc_unit")

package(default_testonly = True)

cuda_library(
    name = "plain_gpu",
    srcs = ["plain_gpu.cu"],
    hdrs = ["plain_gpu.h"],
    fmad = True,
    deps = ["//kernels:patch"],
    alwayslink = True,
)

# It includes itself for each instruction set, and so can be no part of a unit.
cc_library(
    name = "fma_rate",
    srcs = ["fma_rate.cc"],
    hdrs = ["fma_rate.h"],
    deps = ["//kernels/cpu:patch_run"],
)

# Outside the unit, so that no change to ours can change how it is compiled.
cc_library(
    name = "plain",
    srcs = ["plain.cc"],
    hdrs = ["plain.h"],
    deps = [
        "//kernels:patch",
        "@conda//:png",
    ],
)

cc_unit(
    name = "main",
    srcs = glob(["*_rows.cc"]) + [
        "load.cc",
        "main.cc",
        "report.cc",
    ],
    hdrs = [
        "load.h",
        "plain_gpu.h",
        "report.h",
        "rows.h",
        "views.h",
    ],
    deps = [
        ":fma_rate",
        ":plain",
        "//client/tiles",
        "//formats",
        "//kernels/cpu:patch_run",
        "//kernels/cuda:launch",
        "//kernels/exact",
        "//program",
        "//program:status_macros",
        "//server:allocator",
        "//server:service",
        "//server/devices",
        "//server/devices:open_devices",
        "//server/engine",
        "//server/rpc",
        "//tests/e2e:requests",
        "//tests/engine:rig",
        "//tests/http:peer",
        "//tests/oracle:exact_view",
        "//tests/oracle:picture",
        "//tests/oracle:reference_cases",
        "//tests/rig:process",
        "@conda//:absl",
        "@conda//:benchmark",
        "@conda//:json",
    ],
    alwayslink = True,
)

cc_binary(
    name = "bench",
    deps = [
        ":main",
        ":plain_gpu",
        "//kernels/cuda:machine_code",
    ],
)

cc_library(
    name = "emulated_plain_gpu",
    srcs = ["emulated_plain_gpu.cc"],
    hdrs = ["plain_gpu.h"],
    textual_hdrs = ["plain_gpu.cu"],
    deps = [
        "//kernels:patch",
        "//tests/cuda_emulator",
    ],
    alwayslink = True,
)

# For testing the GPU check. Its figures mean nothing.
cc_binary(
    name = "emulated-bench",
    visibility = ["//tests/gpu:__pkg__"],
    deps = [
        ":emulated_plain_gpu",
        ":main",
        "//tests/cuda_emulator:from_environment",
        "//tests/devices:emulated_kernels",
    ],
)
