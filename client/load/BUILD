load("//bazel:unit.bzl", "cc_unit")

# What runs before and after the load.
COMMAND_FILES = [
    "main.*",
    "run.*",
    "settings.*",
]

cc_unit(
    name = "load",
    srcs = glob(
        ["*.cc"],
        exclude = COMMAND_FILES,
    ),
    hdrs = glob(
        ["*.h"],
        exclude = COMMAND_FILES,
    ),
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//client",
        "//client/frontend",
        "//formats",
        "//kernels:tile_grid",
        "//kernels/exact",
        "//program",
        "//program:mutex",
        "//program:text",
        "@conda//:absl",
        "@conda//:json",
        "@conda//:mpfr",
        "@conda//:png",
        "@conda//:webp",
    ],
)

cc_unit(
    name = "main",
    srcs = glob(
        COMMAND_FILES,
        exclude = ["*.h"],
    ),
    hdrs = glob(
        COMMAND_FILES,
        exclude = ["*.cc"],
    ),
    cold = True,
    visibility = ["//client:__pkg__"],
    deps = [
        ":load",
        "//client",
        "//client/frontend",
        "//program",
        "//program:mutex",
        "//program:status_macros",
        "//program:text",
        "@conda//:absl",
    ],
)
