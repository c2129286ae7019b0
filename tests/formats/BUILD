exports_files(
    glob(["version-*"]),
    visibility = ["//tests:__subpackages__"],
)

# Files as other programs save them, with their meanings in expected.json, and texts as people paste
# them, in pasted.json.
filegroup(
    name = "inputs",
    srcs = glob(["inputs/*"]),
    visibility = ["//tests:__subpackages__"],
)

cc_test(
    name = "formats_test",
    size = "small",
    srcs = glob(["*.cc"]),
    data = ["version-1.png"],
    deps = [
        "//formats",
        "//formats/location",
        "//formats/png",
        "//formats/png:encoder",
        "//formats/png:joiner",
        "//kernels/exact",
        "//tests/oracle:picture",
        "//tests/rig:scratch_folder",
        "//tests/rig:status_matchers",
        "@conda//:absl",
        "@conda//:gtest_main",
        "@conda//:zlib",
    ],
)
