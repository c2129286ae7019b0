"""The package as pip installs it, in a new virtual environment outside the checkout."""

import os
import shutil
from pathlib import Path

from tests.python.processes import Argument, Server, run

PROGRAM = """
import importlib.metadata, importlib.resources, sys
import mandel

assert mandel.__file__.startswith(sys.prefix)
assert importlib.resources.files(mandel).joinpath("py.typed").is_file()
with mandel.Client(sys.argv[1]) as client:
    assert client.info().version == importlib.metadata.version("mandel-client")
    client.frame("-0.75", "0", "1.5", size=(64, 48)).save("frame.png")
    deep = client.samples("0", "1", "1e-300", size=(64, 48))
print(deep.shape, len(set(deep["count"].flat)) > 5, deep["count"].min() > 500)
"""


def check_install(source: Argument, server: Server, folder: Path) -> None:
    """The dependencies and build tools are the test's own, so that it needs no network."""
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    run("python", "-m", "venv", "--system-site-packages", "--without-pip", folder / "venv")
    python = folder / "venv/bin/python"
    run(python, "-m", "pip", "install", "--no-index", "--no-build-isolation", source, env=env)
    assert run(python, "-c", PROGRAM, server.grpc, cwd=folder, env=env) == "(48, 64) True True\n"
    assert (folder / "frame.png").read_bytes().startswith(b"\x89PNG")


def test_a_wheel_built_through_a_source_archive_works(server: Server, tmp_path: Path) -> None:
    for folder in ("client/python", "proto/mandel"):
        shutil.copytree(folder, tmp_path / folder)
    build = ["python", "-m", "hatchling", "build", f"--directory={tmp_path}"]
    run(*build, "--target=sdist", cwd=tmp_path / "client/python")
    run("tar", "-xf", *tmp_path.glob("*.tar.gz"), "-C", tmp_path)
    run(*build, "--target=wheel", cwd=next(tmp_path.glob("mandel_client-*/")))
    check_install(next(tmp_path.glob("*.whl")), server, tmp_path)
