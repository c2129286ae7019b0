"""This build does all that the release did, and opens all that it stored."""

import re
import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path

import pytest
from PIL import Image, ImageChops

from tests.python.processes import attempt, run
from tests.released.facts import KINDS, Build, fingerprint, started

HERE = Path("tests/released").resolve()
STORED = HERE / "stored"


@pytest.fixture(scope="module")
def build() -> Iterator[Build]:
    paths = map(Path, ["server/mandel-server", "client/mandel", "client/mandel-load"])
    with started({path.name: path.resolve() for path in paths}, Path("deploy/chart")) as build:
        yield build


def has_more_choices(refusal: str, facts: set[str]) -> bool:
    """Whether a refusal is among the facts, with further values at the end of those it allows."""
    parts = re.fullmatch(r'(.* (?:must be|required:) .*)((?:, not|; got) ".*"|\. See .*)', refusal)
    if not parts:
        return False
    pattern = re.escape(parts[1]) + r"(, (or )?[\w.]+)+" + re.escape(parts[2])
    return any(re.fullmatch(pattern, fact) for fact in facts)


@pytest.mark.parametrize("kind", KINDS)
def test_every_released_fact_holds(build: Build, kind: str) -> None:
    lines = (line.split(" | ", 1) for line in (HERE / "facts.txt").read_text().splitlines())
    released = {fact for its_kind, fact in lines if its_kind == kind}
    assert released
    facts = set(KINDS[kind](build))
    assert [fact for fact in sorted(released - facts) if not has_more_choices(fact, facts)] == []


@pytest.mark.parametrize("name", ["tile", "bounds", "region", "frames/frame-000002"])
def test_a_stored_picture_is_made_again(build: Build, name: str, tmp_path: Path) -> None:
    stored, again = STORED / f"{name}.png", tmp_path / "again.png"
    run(*build.command("mandel frame"), "--from", stored, "-o", again)
    # A tile comes back as a frame, so only its pixels are the same.
    words = 2 if name == "tile" else 3
    assert (
        fingerprint(again.read_bytes()).split()[:words]
        == fingerprint(stored.read_bytes()).split()[:words]
    )


def test_a_stored_picture_whose_floats_were_too_coarse_opens_with_a_warning(
    build: Build, tmp_path: Path
) -> None:
    stored, again = STORED / "centre.png", tmp_path / "again.png"
    result = attempt(*build.command("mandel frame"), "--from", stored, "-o", again)
    assert "some pixels may differ" in result.stderr
    assert fingerprint(again.read_bytes()).split()[2] == fingerprint(stored.read_bytes()).split()[2]
    with Image.open(stored) as old, Image.open(again) as new:
        assert statistics.median(ImageChops.difference(old, new).tobytes()) <= 1


def test_a_stored_location_shows_the_same_place(build: Build, tmp_path: Path) -> None:
    again = tmp_path / "again.png"
    run(*build.command("mandel frame --size 32"), "--from", STORED / "place.kfr", "-o", again)
    assert fingerprint(again.read_bytes()) == fingerprint((STORED / "place.png").read_bytes())


def test_a_stored_film_resumes(build: Build, tmp_path: Path) -> None:
    frames = shutil.copytree(STORED / "frames", tmp_path / "frames")
    kept = (frames / "frame-000001.png").stat()
    (frames / "frame-000002.png").unlink()
    run(*build.command("mandel zoom --re 0 --im 1 --radius 0.1 --frames 2 --size 32 -o"), frames)
    assert (frames / "frame-000001.png").stat().st_ino == kept.st_ino
    made, stored = (folder / "frame-000002.png" for folder in [frames, STORED / "frames"])
    assert fingerprint(made.read_bytes()) == fingerprint(stored.read_bytes())
