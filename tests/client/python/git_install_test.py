"""The manual's two ways to install the package, from a fresh clone."""

from pathlib import Path

from tests.client.python.wheel_test import check_install
from tests.python.processes import Server, run


def test_a_git_url(clone: Path, server: Server, tmp_path: Path) -> None:
    check_install(f"git+{clone.as_uri()}#subdirectory=client/python", server, tmp_path)


def test_the_wheel_that_run_packs(clone: Path, server: Server, tmp_path: Path) -> None:
    run(clone / "run", "wheel")
    check_install(next(clone.glob("dist/*.whl")), server, tmp_path)
