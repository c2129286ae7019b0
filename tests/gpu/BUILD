load("//tests/python:python_test.bzl", "python_acceptance_test")

# The device tests on real CUDA. It needs a GPU, so `./run gpu-check` packs it and CI only builds it.
cc_binary(
    name = "device_test",
    testonly = True,
    srcs = ["reference_test.cc"],
    deps = [
        "//kernels/cuda:machine_code",
        "//server/devices:open_devices",
        "//tests/devices:conformance_tests",
        "//tests/engine:rig",
        "//tests/kernels:patch_run_tests",
        "//tests/oracle:picture",
        "//tests/oracle:reference_cases",
        "@conda//:gtest_main",
    ],
)

python_acceptance_test(
    name = "check_test",
    data = [
        "//client:mandel",
        "//client:mandel-load",
        "//deploy:gpu_check_scripts",
        "//tests/bench:emulated-bench",
        "//tests/devices:cuda_conformance_test",
        "//tests/e2e:emulated-server",
    ],
)
