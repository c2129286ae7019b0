load("//bazel:unit.bzl", "cc_unit")

cc_unit(
    name = "location",
    cold = True,
    visibility = ["//formats:users"],
    deps = [
        "//formats",
        "//formats/png",
        "//formats/samples",
        "//formats/webp",
        "//kernels:tile_grid",
        "//kernels/exact",
        "//program",
        "//program:status_macros",
        "//program:text",
        "@conda//:absl",
        "@conda//:boost_locale",
        "@conda//:boost_url",
        "@conda//:json",
        "@conda//:mpfr",
        "@conda//:re2",
        "@conda//:toml",
    ],
)
