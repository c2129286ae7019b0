load("//bazel:embed.bzl", "cc_embed")

package(
    default_testonly = True,
    default_visibility = ["//tests:__subpackages__"],
)

cc_library(
    name = "exact_view",
    srcs = ["exact_view.cc"],
    hdrs = ["exact_view.h"],
    deps = [
        "//server/plan",
        "//tests/rig:specs",
        "@conda//:absl",
        "@conda//:mpfr",
    ],
)

cc_embed(
    name = "deep_cases",
    src = "//tests/data:deep.json",
)

cc_embed(
    name = "distance_cases",
    src = "//tests/data:distances.json",
)

cc_embed(
    name = "formula_cases",
    src = "//tests/data:formulas.json",
)

cc_embed(
    name = "transform_cases",
    src = "//tests/data:transforms.json",
)

cc_embed(
    name = "hard_cases",
    src = "//tests/data:hard.json",
)

cc_embed(
    name = "shallow_cases",
    src = "//tests/data:shallow.json",
)

cc_library(
    name = "reference_cases",
    srcs = ["reference_cases.cc"],
    hdrs = ["reference_cases.h"],
    deps = [
        ":deep_cases",
        ":distance_cases",
        ":formula_cases",
        ":hard_cases",
        ":shallow_cases",
        ":transform_cases",
        "//formats",
        "//server/plan",
        "//tests/rig:specs",
        "@conda//:absl",
        "@conda//:json",
    ],
)

cc_library(
    name = "picture",
    srcs = ["picture.cc"],
    hdrs = ["picture.h"],
    deps = [
        "@conda//:absl",
        "@conda//:png",
        "@conda//:webp",
    ],
)
