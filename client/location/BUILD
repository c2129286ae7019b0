load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "location",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    cold = True,
    visibility = [
        "//client:programs",
        "//tests:__subpackages__",
    ],
    deps = [
        "//:status_macros",
        "//client:text",
        "//client/png",
        "//client/program",
        "//kernels:tile_grid",
        "//kernels/exact",
        "//kernels/exact:plain_signs",
        "@conda//:absl",
        "@conda//:boost_url",
        "@conda//:json",
        "@conda//:mpfr",
        "@conda//:toml",
    ],
)
