load("//bazel:unit.bzl", "cc_unit")

package(default_visibility = [
    "//server:__pkg__",
    "//server/engine:__pkg__",
    "//tests:__subpackages__",
])

cc_unit(
    name = "devices",
    srcs = glob(
        ["*.cc"],
        exclude = ["open_devices.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["open_devices.h"],
    ),
    deps = [
        "//kernels:patch",
        "//kernels/cpu:patch_run",
        "//kernels/exact",
        "//program:mutex",
        "//program:status_macros",
        "//server:clock",
        "@conda//:absl",
    ],
)

# This calls the CUDA runtime and the kernels' launchers, but links neither. A program adds
# //kernels/cuda:machine_code or, in tests, the emulator.
cc_unit(
    name = "open_devices",
    srcs = ["open_devices.cc"] + glob(["cuda/*.cc"]),
    hdrs = ["open_devices.h"] + glob(["cuda/*.h"]),
    # Its time is all in CUDA and memcpy.
    cold = True,
    deps = [
        ":devices",
        "//kernels/cpu:patch_run",
        "//kernels/cuda:launch",
        "//kernels/exact",
        "//kernels/math",
        "//program:mutex",
        "//program:status_macros",
        "@conda//:absl",
        "@conda//:nvtx",
    ],
)
