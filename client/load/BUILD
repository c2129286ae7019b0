load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "load",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//client:__pkg__", "//tests:__subpackages__"],
    deps = ["//:status_macros", "//client", "//client:text", "//client/program", "//client/program:client_side", "//kernels:tile_grid", "//kernels/exact", "@conda//:absl", "@conda//:json", "@conda//:mpfr", "@conda//:png"],
)
