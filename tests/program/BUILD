cc_test(
    name = "program_test",
    size = "small",
    srcs = glob(["*.cc"]),
    deps = [
        "//program",
        "//program:text",
        "@conda//:gtest_main",
    ],
)
