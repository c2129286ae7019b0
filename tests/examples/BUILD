load("//tests/python:python_test.bzl", "python_acceptance_test", "python_test")

python_test(
    name = "examples_test",
    size = "small",
    data = [
        "//client/python:package",
        "//examples/cpp:pyramid",
        "//examples/python:scripts",
        "//server:mandel-server",
    ],
)

python_acceptance_test(
    name = "consumers_test",
    data = ["//server:mandel-server"],
    tags = [
        "external",
        "local",
    ],
)
