"""deploy/prebind, on copies of `mandel` and the libraries that it loads."""

import os
import re
import shutil
from pathlib import Path

import pytest

from tests.python.processes import attempt, refusal, run

Binding = tuple[str, str, str]


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("programs")
    prefix = os.environ["CONDA_PREFIX"]
    for library in re.findall(rf"=> ({re.escape(prefix)}\S+)", run("ldd", "client/mandel")):
        shutil.copyfile(library, folder / Path(library).name)
    shutil.copyfile("client/mandel", folder / "mandel")
    (folder / "mandel").chmod(0o755)
    run(f"{prefix}/bin/patchelf", "--force-rpath", "--set-rpath", folder, folder / "mandel")
    return folder


def bindings(folder: Path) -> set[Binding]:
    """Each search that the loader makes: who asks, who answers, and for what."""
    result = attempt(
        folder / "mandel", "--version", env={"LD_DEBUG": "bindings", "LD_BIND_NOW": "1"}
    )
    assert result.stdout.startswith("mandel ")
    return set(
        re.findall(r"binding file (\S+) \[0\] to (\S+) \[0\]: \w+ symbol `(\S+)'", result.stderr)
    )


def test_it_spares_the_loader_most_searches_and_only_those_that_end_where_they_begin(
    folder: Path,
) -> None:
    before = bindings(folder)
    run("deploy/prebind", *folder.iterdir())
    after = bindings(folder)
    assert after < before
    assert len(after) < len(before) / 2
    assert [(asker, answerer) for asker, answerer, _ in before - after if asker != answerer] == []


def test_it_refuses_another_kind_of_file() -> None:
    assert "cannot read an ELF file" in refusal("deploy/prebind", __file__)
