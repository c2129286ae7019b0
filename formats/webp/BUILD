load("//bazel:unit.bzl", "cc_unit")

package(default_visibility = ["//formats:users"])

# Reads and edits finished files. It needs no libwebp, so the command does not load that.
cc_unit(
    name = "webp",
    srcs = ["container.cc"],
    hdrs = ["container.h"],
    cold = True,
    deps = ["@conda//:absl"],
)

cc_unit(
    name = "encoder",
    srcs = ["encoder.cc"],
    hdrs = ["encoder.h"],
    cold = True,
    deps = [
        ":webp",
        "@conda//:absl",
        "@conda//:webp",
    ],
)
