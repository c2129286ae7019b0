package(default_testonly = True)

cc_test(
    name = "tools_test",
    size = "small",
    srcs = [
        "ci_test.cc",
        "file_server.cc",
        "file_server.h",
        "gpu_check_test.cc",
        "installer_test.cc",
        "progress_test.cc",
        "sandbox.cc",
        "sandbox.h",
    ],
    data = [
        "//.ci:run",
        "//deploy:gpu_check_scripts",
        "//tools:environment.sh",
        "//tools:progress.sh",
    ],
    tags = ["no-asan"],
    deps = [
        "//tests/rig:process",
        "@conda//:gtest_main",
    ],
)
