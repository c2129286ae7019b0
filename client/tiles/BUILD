load("//bazel:embed.bzl", "cc_embed")
load("//bazel:unit.bzl", "cc_unit")

cc_embed(
    name = "map_page",
    src = "page.html",
)

cc_unit(
    name = "tiles",
    cold = True,
    visibility = [
        "//client:programs",
        "//tests:__subpackages__",
    ],
    deps = [
        ":map_page",
        "//client",
        "//client/frontend",
        "//formats",
        "//formats/location",
        "//formats/png",
        "//formats/webp",
        "//kernels:tile_grid",
        "//kernels/exact",
        "//program",
        "//program:status_macros",
        "//program:text",
        "//program:writing",
        "@conda//:absl",
        "@conda//:boost_url",
        "@conda//:isal",
        "@conda//:json",
        "@conda//:mpfr",
        "@conda//:sqlite",
        "@conda//:zlib",
    ],
)
