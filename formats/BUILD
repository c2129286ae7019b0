load("//bazel:unit.bzl", "cc_unit")

package_group(
    name = "users",
    packages = [
        "-//client",
        "//client/...",
        "//formats/...",
        "//server/...",
        "//tests/...",
    ],
)

PORTABLE = [
    "projection.h",
    "proto_fields.h",
]

# Also part of the client library, so the rules in client/BUILD hold for it.
cc_library(
    name = "portable",
    hdrs = PORTABLE,
    visibility = ["//:__subpackages__"],
    deps = ["//proto:messages"],
)

cc_unit(
    name = "formats",
    hdrs = glob(
        ["*.h"],
        exclude = PORTABLE,
    ),
    visibility = [":users"],
    deps = [
        ":portable",
        "//kernels:patch",
        "//kernels:tile_grid",
        "//kernels/exact",
        "//program",
        "//proto:messages",
        "@conda//:absl",
        "@conda//:json",
    ],
)
