"""The real GPU check and its real programs, on an emulated GPU in exclusive mode."""

import os
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

PROGRAMS = {
    "mandel": "client/mandel",
    "mandel-load": "client/mandel-load",
    "mandel-server": "tests/e2e/emulated-server",
    "device_test": "tests/devices/cuda_conformance_test",
    "bench": "tests/bench/emulated-bench --gpu-side 64",
}


@pytest.fixture
def check(tmp_path: Path) -> Path:
    folder = tmp_path / "gpu-check"
    shutil.copytree("deploy/gpu-check", folder)
    (folder / "bin").mkdir()
    for name, command in PROGRAMS.items():
        (folder / "bin" / name).write_text(f'#!/bin/sh\nexec {Path.cwd()}/{command} "$@"\n')
        (folder / "bin" / name).chmod(0o755)
    return folder / "check"


def test_killed_among_the_timings_it_leaves_all_that_it_had_found(
    check: Path, tmp_path: Path
) -> None:
    out = tmp_path / "out"
    out.mkdir()
    (out / "summary.txt").touch()
    settings = {
        "OUT": str(out),
        "TIME_FACTOR": "10",
        "TMPDIR": str(tmp_path),
        "CUDA_EMULATOR_EXCLUSIVE_FILE": str(tmp_path / "gpu"),
    }
    with subprocess.Popen([check], env=os.environ | settings, start_new_session=True) as process:
        follow = ["tail", "--follow", "--lines=+1", f"--pid={process.pid}", f"{out}/summary.txt"]
        with subprocess.Popen(follow, stdout=subprocess.PIPE, text=True) as tail:
            assert tail.stdout
            next(line for line in tail.stdout if "lone `viewer` tile" in line or "timings" in line)
            tail.kill()
        # Each step leads a process group of its own, in the check's session.
        subprocess.run(["pkill", "-KILL", "--session", str(process.pid)], check=True)

    summary = (out / "summary.txt").read_text()
    assert sorted(path.name for path in out.iterdir()) == ["logs.tar.gz", "summary.txt"]
    assert "FAIL" not in summary, summary
    assert "skipped" not in summary, summary
    for found in ["compare-cuda", "gpu-tests", "fp64 limit", "tiles/s", "The client used"]:
        assert found in summary
    assert not summary.splitlines()[-1].startswith("gpu-check")
    with tarfile.open(out / "logs.tar.gz") as archive:
        assert "logs/gpu-tests.log" in archive.getnames()
