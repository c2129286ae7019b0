load("//bazel:unit.bzl", "cc_unit")

package(default_visibility = [
    "//client:programs",
    "//formats:__subpackages__",
    "//server:__subpackages__",
    "//tests:__subpackages__",
])

APART = [
    "mutex.*",
    "status_macros.*",
    "text.*",
    "version.*",
    "writing.*",
]

cc_unit(
    name = "program",
    srcs = glob(
        ["*.cc"],
        exclude = APART,
    ),
    hdrs = glob(
        ["*.h"],
        exclude = APART,
    ),
    cold = True,
    deps = [
        ":status_macros",
        ":text",
        ":version",
        ":writing",
        "@conda//:absl",
        "@conda//:cli11",
        "@conda//:openssl",
    ],
)

cc_library(
    name = "version",
    hdrs = ["version.h"],
)

# The rest are also part of the client library, so the rules in client/BUILD hold for them.
cc_library(
    name = "mutex",
    hdrs = ["mutex.h"],
    visibility = ["//:__subpackages__"],
    deps = ["//bazel:abseil"],
)

cc_library(
    name = "text",
    srcs = ["text.cc"],
    hdrs = ["text.h"],
    visibility = ["//:__subpackages__"],
    deps = ["//bazel:abseil"],
)

cc_library(
    name = "status_macros",
    hdrs = ["status_macros.h"],
    visibility = ["//:__subpackages__"],
    deps = ["//bazel:abseil"],
)

cc_library(
    name = "writing",
    srcs = ["writing.cc"],
    hdrs = ["writing.h"],
    visibility = ["//:__subpackages__"],
    deps = ["//bazel:abseil"],
)
