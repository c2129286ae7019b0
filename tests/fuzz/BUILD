load(":subject.bzl", "fuzz_subject")

package(default_testonly = True)

cc_library(
    name = "subject",
    hdrs = ["subject.h"],
    deps = ["@conda//:absl"],
)

cc_library(
    name = "refusal",
    srcs = ["refusal.cc"],
    hdrs = ["refusal.h"],
    deps = [
        ":subject",
        "@conda//:absl",
    ],
)

cc_library(
    name = "mutator",
    srcs = ["mutator.cc"],
    hdrs = ["mutator.h"],
    deps = [":subject"],
)

cc_library(
    name = "fuzzer",
    srcs = ["fuzzer.cc"],
    deps = [
        ":mutator",
        ":subject",
        "@conda//:absl",
    ],
    alwayslink = True,
)

cc_library(
    name = "property_test",
    srcs = ["property_test.cc"],
    deps = [
        ":mutator",
        ":subject",
        "@conda//:absl",
        "@conda//:gtest_main",
    ],
    alwayslink = True,
)

fuzz_subject(
    name = "decimal",
    deps = [
        "//formats",
        "//kernels/exact",
        "//program",
        "@conda//:mpfr",
    ],
)

fuzz_subject(
    name = "plan",
    deps = [
        "//formats",
        "//kernels/exact",
        "//server/plan",
        "//tests/rig:specs",
        "@conda//:json",
    ],
)

fuzz_subject(
    name = "url",
    deps = [
        "//server/http",
    ],
)

cc_library(
    name = "reading",
    srcs = ["reading.cc"],
    hdrs = ["reading.h"],
    deps = [
        ":subject",
        "//formats",
        "//formats/location",
        "//kernels/exact",
        "//program:text",
        "@conda//:absl",
    ],
)

fuzz_subject(
    name = "location",
    deps = [
        ":reading",
        "//formats",
        "//formats/location",
        "//kernels/exact",
        "//server/plan",
        "//tests/rig:specs",
    ],
)

fuzz_subject(
    name = "record",
    deps = [
        ":reading",
        "//formats/location",
        "//formats/png",
        "//formats/png:joiner",
        "//server/http",
        "//server/plan",
        "//tests/rig:specs",
    ],
)
