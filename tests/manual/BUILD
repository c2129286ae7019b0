load("//tests/python:python_test.bzl", "python_acceptance_test", "python_test")

DATA = [
    "pages.py",
    "//:manual",
    "//client:mandel",
    "//client:mandel-load",
    "//server:mandel-server",
]

python_test(
    name = "tables_test",
    size = "small",
    data = DATA,
    # Links lead all over the checkout.
    tags = ["external"],
)

python_acceptance_test(
    name = "commands_test",
    data = DATA + ["//client/python:package"],
)
