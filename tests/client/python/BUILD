load("//tests/python:python_test.bzl", "python_acceptance_test", "python_test")

[python_test(
    name = name + "_test",
    size = "small",
    data = [
        "scripted.py",
        "//client:mandel",
        "//client/python:package",
        "//server:mandel-server",
    ],
) for name in [
    "calls",
    "failures",
    "wheel",
]]

python_acceptance_test(
    name = "git_install_test",
    data = [
        "wheel_test.py",
        "//server:mandel-server",
    ],
    tags = [
        "external",
        "local",
    ],
)
