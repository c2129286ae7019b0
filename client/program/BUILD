load("//bazel:unit.bzl", "cc_unit")

# What all three programs share.
cc_unit(
    name = "program",
    srcs = [
        "command_line.cc",
        "console.cc",
        "credential_files.cc",
        "interrupt_watcher.cc",
        "pem.cc",
        "values.cc",
    ],
    hdrs = [
        "command_line.h",
        "console.h",
        "credential_files.h",
        "interrupt_watcher.h",
        "pem.h",
        "values.h",
    ],
    cold = True,
    visibility = [
        "//client:programs",
        "//server:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//:status_macros",
        "//:version",
        "//client:text",
        "//kernels/exact:plain_signs",
        "@conda//:absl",
        "@conda//:cli11",
        "@conda//:openssl",
    ],
)

# What only the two clients share.
cc_unit(
    name = "client_side",
    srcs = [
        "output_file.cc",
        "progress_bar.cc",
        "shared_flags.cc",
        "time_left.cc",
    ],
    hdrs = [
        "output_file.h",
        "progress_bar.h",
        "shared_flags.h",
        "time_left.h",
    ],
    cold = True,
    visibility = [
        "//client:programs",
        "//tests:__subpackages__",
    ],
    deps = [
        ":program",
        "//:status_macros",
        "//client:options",
        "//client:text",
        "//proto:messages",
        "@conda//:absl",
        "@conda//:indicators",
    ],
)
