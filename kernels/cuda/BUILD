load("//bazel:cuda.bzl", "cuda_library")

package(default_visibility = [
    "//server:__pkg__",
    "//server/devices:__pkg__",
    "//tests:__subpackages__",
])

# The declarations alone. A program also links :machine_code or, in tests, the emulated kernels.
cc_library(
    name = "launch",
    hdrs = ["launch.h"],
    deps = [
        "//kernels:patch",
        "//kernels/math",
    ],
)

cc_library(
    name = "sources",
    textual_hdrs = ["grid.cuh"] + glob(["*.cu"]),
    deps = [
        ":launch",
        "//kernels/math",
    ],
)

cuda_library(
    name = "machine_code",
    srcs = glob(["*.cu"]),
    hdrs = ["grid.cuh"],
    deps = [
        ":launch",
        "//kernels/math",
    ],
    alwayslink = True,
)
