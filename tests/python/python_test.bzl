"""Tests written in Python for pytest."""

def python_test(name, environments = [], data = [], tags = [], **kwargs):
    """Runs NAME.py. `environments = ["helm"]` puts the programs of that environment on PATH."""
    native.sh_test(
        name = name,
        srcs = ["//tests/python:run_pytest.sh"],
        args = ["$(rootpath %s.py)" % name],
        data = data + [
            name + ".py",
            "//tools:environment.sh",
            "//tests/python:rig",
        ] + ["//tools:environments/%s.yml" % e for e in ["python"] + environments],
        env_inherit = ["CONDA_PREFIX"],
        tags = tags + ["no-asan"],
        **kwargs
    )

def python_acceptance_test(name, tags = [], **kwargs):
    """A python_test for `./run acceptance`."""
    python_test(name = name, size = "large", tags = tags + ["acceptance", "manual"], **kwargs)
