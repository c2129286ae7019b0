filegroup(
    name = "gpu_check_scripts",
    srcs = glob(["gpu-check/*"]),
    visibility = ["//tests/scripts:__pkg__"],
)

filegroup(
    name = "chart",
    srcs = glob(["chart/**"]),
    visibility = ["//tests/deploy:__pkg__"],
)

cc_binary(
    name = "prebind",
    srcs = ["prebind.cc"],
    visibility = ["//tests/deploy:__subpackages__"],
)
