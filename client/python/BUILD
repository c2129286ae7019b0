filegroup(
    name = "package",
    srcs = glob(["mandel/*.py"]) + [
        "hatch_build.py",
        "mandel/py.typed",
        "pyproject.toml",
        "//proto:mandel/v1/renderer.proto",
    ],
    visibility = ["//tests:__subpackages__"],
)
