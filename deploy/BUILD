filegroup(
    name = "gpu_check_scripts",
    srcs = glob(["gpu-check/*"]),
    visibility = ["//tests:__subpackages__"],
)

filegroup(
    name = "chart",
    srcs = glob(["chart/**"]),
    visibility = ["//tests:__subpackages__"],
)

cc_binary(
    name = "prebind",
    srcs = ["prebind.cc"],
    visibility = ["//tests/deploy:__pkg__"],
)
