load("//tests/python:python_test.bzl", "python_acceptance_test", "python_test")

# With these among its data, a test that builds a clone finds everything in the cache.
PROGRAMS = [
    "//client:mandel",
    "//client:mandel-load",
    "//server:mandel-server",
]

# These read the checkout itself, so Bazel must neither confine them nor remember their results.
UNCONFINED = [
    "external",
    "local",
]

VALUES = ["additions.yaml"] + glob(["released/*"])

python_test(
    name = "chart_test",
    size = "small",
    data = [
        "chart.py",
        "//deploy:chart",
        "//server:mandel-server",
    ] + VALUES,
    environments = ["helm"],
)

python_acceptance_test(
    name = "cluster_test",
    data = [
        "chart.py",
        "//client:mandel",
        "//deploy:chart",
        "//server:mandel-server",
        "//tests/e2e:emulated-server",
    ] + VALUES,
    environments = [
        "deploy",
        "helm",
    ],
    # Its servers take fixed ports, on a loopback of their own.
    tags = ["block-network"],
)

python_acceptance_test(
    name = "compose_test",
    environments = ["deploy"],
    tags = UNCONFINED,
)

python_acceptance_test(
    name = "image_test",
    data = PROGRAMS,
    environments = ["deploy"],
    tags = UNCONFINED,
)

python_acceptance_test(
    name = "package_test",
    data = PROGRAMS,
    environments = ["deploy"],
    tags = UNCONFINED,
)

python_test(
    name = "prebind_test",
    size = "small",
    data = [
        "//client:mandel",
        "//deploy:prebind",
    ],
)
