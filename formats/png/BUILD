load("//bazel:unit.bzl", "cc_unit")

package(default_visibility = ["//formats:users"])

cc_unit(
    name = "encoder",
    srcs = ["encoder.cc"],
    hdrs = ["encoder.h"],
    # Vectorises the row filter. The fuzzers' clang has no such flag.
    copts = select({
        "//bazel:sanitizer": [],
        "//conditions:default": ["-fvect-cost-model=dynamic"],
    }),
    deps = [
        ":chunks",
        "@conda//:absl",
        "@conda//:isal",
        "@conda//:png",
    ],
)

# Reads and edits finished files.
cc_unit(
    name = "png",
    srcs = [
        "decoder.cc",
        "dpi_stamp.cc",
        "texts.cc",
    ],
    hdrs = [
        "decoder.h",
        "dpi_stamp.h",
        "texts.h",
    ],
    cold = True,
    deps = [
        ":chunks",
        "@conda//:absl",
        "@conda//:png",
        "@conda//:zlib",
    ],
)

# These two are also part of the client library, so the rules in client/BUILD hold for them.
cc_unit(
    name = "chunks",
    srcs = [
        "chunks.cc",
        "tail.cc",
    ],
    hdrs = [
        "chunks.h",
        "tail.h",
    ],
    deps = ["//bazel:abseil"],
)

cc_unit(
    name = "joiner",
    srcs = ["joiner.cc"],
    hdrs = ["joiner.h"],
    cold = True,
    visibility = ["//:__subpackages__"],
    deps = [
        ":chunks",
        "//bazel:abseil",
        "//proto:messages",
    ],
)
