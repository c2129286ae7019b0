load("//bazel:cuda.bzl", "cuda_library")

package(default_testonly = True)

cuda_library(
    name = "plain_gpu",
    srcs = ["plain_gpu.cu"],
    hdrs = ["plain_gpu.h"],
    fmad = True,
    deps = ["//kernels:patch"],
)

cc_binary(
    name = "bench",
    srcs = [
        "deep_rows.cc",
        "gpu_rows.cc",
        "host_rows.cc",
        "http_rows.cc",
        "kernel_rows.cc",
        "load.cc",
        "load.h",
        "main.cc",
        "plain.cc",
        "plain.h",
        "report.cc",
        "report.h",
        "rows.h",
        "service_rows.cc",
        "views.h",
    ],
    deps = [
        ":plain_gpu",
        "//:status_macros",
        "//client/program",
        "//kernels/cpu:patch_run",
        "//kernels/cuda:launch",
        "//kernels/cuda:machine_code",
        "//kernels/exact",
        "//server:allocator",
        "//server:service",
        "//server/devices:open_devices",
        "//server/devices",
        "//server/devices:open_devices",
        "//server/engine",
        "//server/rpc",
        "//tests/e2e:requests",
        "//tests/engine:rig",
        "//tests/http:peer",
        "//tests/oracle:picture",
        "//tests/oracle:reference_cases",
        "//tests/rig:process",
        "@conda//:absl",
        "@conda//:benchmark",
        "@conda//:json",
        "@conda//:png",
    ],
)
