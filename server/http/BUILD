load("//bazel:unit.bzl", "cc_unit")

package(default_visibility = [
    "//server:__pkg__",
    "//tests:__subpackages__",
])

SOCKET_FILES = [
    "connection.*",
    "http_server.*",
    "socket.*",
    "transport.*",
]

# From the bytes of a request to those of its reply, with no socket.
cc_unit(
    name = "protocol",
    srcs = glob(
        ["*.cc"],
        exclude = SOCKET_FILES,
    ),
    hdrs = glob(
        ["*.h"],
        exclude = SOCKET_FILES,
    ),
    deps = [
        "//formats",
        "//formats/location",
        "//program",
        "//program:status_macros",
        "//server:service",
        "//server/engine",
        "//server/plan",
        "//viewer:page",
        "@conda//:absl",
        "@conda//:beast",
        "@conda//:boost_url",
        "@conda//:json",
    ],
)

cc_unit(
    name = "http",
    srcs = glob(
        SOCKET_FILES,
        exclude = ["*.h"],
    ),
    hdrs = glob(
        SOCKET_FILES,
        exclude = ["*.cc"],
    ),
    # Without it, Asio's calls return each error as well as storing it, and the copy must be used.
    local_defines = ["BOOST_ASIO_NO_DEPRECATED"],
    deps = [
        ":protocol",
        "//formats",
        "//program:status_macros",
        "//server:service",
        "//server/access",
        "@conda//:absl",
        "@conda//:beast",
        "@conda//:openssl",
    ],
)
