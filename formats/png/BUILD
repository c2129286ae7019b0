load("//bazel:unit.bzl", "cc_unit")

package(default_visibility = ["//formats:users"])

cc_unit(
    name = "encoder",
    srcs = ["encoder.cc"],
    hdrs = ["encoder.h"],
    # Vectorises the row filter.
    copts = ["-fvect-cost-model=dynamic"],
    deps = [
        "@conda//:absl",
        "@conda//:isal",
        "@conda//:png",
        "@conda//:zlib",
    ],
)

# Reads and edits finished files.
cc_unit(
    name = "png",
    srcs = [
        "chunks.cc",
        "decoder.cc",
        "dpi_stamp.cc",
    ],
    hdrs = [
        "chunks.h",
        "decoder.h",
        "dpi_stamp.h",
    ],
    cold = True,
    deps = [
        "@conda//:absl",
        "@conda//:isal",
        "@conda//:png",
    ],
)

cc_unit(
    name = "joiner",
    srcs = ["joiner.cc"],
    hdrs = ["joiner.h"],
    cold = True,
    deps = [
        ":encoder",
        ":png",
        "//formats/location",
        "@conda//:absl",
        "@conda//:png",
    ],
)
