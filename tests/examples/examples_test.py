"""The example programs, against the real server."""

import shutil
from pathlib import Path

import pytest

from tests.python.processes import Server, refusal, run

PYRAMID = "examples/cpp/pyramid"


@pytest.fixture(params=["package", "protoc"])
def project(
    request: pytest.FixtureRequest, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> Path:
    """The Python examples outside the checkout, with the package or with protoc's modules alone."""
    shutil.copytree("examples/python", tmp_path, dirs_exist_ok=True)
    if request.param == "protoc":
        monkeypatch.delenv("PYTHONPATH")
        outputs = [f"--{kind}_out={tmp_path}" for kind in ("python", "pyi", "grpc_python")]
        run("python", "-m", "grpc_tools.protoc", "-Iproto", *outputs, "mandel/v1/renderer.proto")
    return tmp_path


def test_pyramid_saves_four_levels(server: Server, tile: bytes, tmp_path: Path) -> None:
    run(PYRAMID, server.grpc, tmp_path)
    assert len(list(tmp_path.glob("*/*/*.png"))) == 1 + 4 + 16 + 64
    assert (tmp_path / "3/5/2.png").read_bytes() == tile


def test_pyramid_reports_a_folder_that_it_cannot_write(server: Server) -> None:
    assert "cannot write /dev/null/0/0/0.png" in refusal(PYRAMID, server.grpc, "/dev/null")


def test_python_fetches_a_tile(project: Path, server: Server, tile: bytes) -> None:
    run("python", "tile.py", "--server", server.grpc, "3", "5", "2", "tile.png", cwd=project)
    assert (project / "tile.png").read_bytes() == tile


def test_python_shows_the_servers_refusal(project: Path, server: Server) -> None:
    file = project / "tile.png"
    message = refusal("python", project / "tile.py", "--server", server.grpc, "3", "8", "2", file)
    assert message.startswith("OUT_OF_RANGE: x ")
    assert not file.exists()


def test_python_draws_a_minibrot(project: Path, server: Server) -> None:
    place = ["--re", "-1.7549", "--im", "0", "--radius", "0.001"]
    output = run("python", "minibrot.py", "--server", server.grpc, *place, "3.png", cwd=project)
    assert "period 3," in output
    png = (project / "3.png").read_bytes()
    assert (png[1:4], png[-8:-4]) == (b"PNG", b"IEND")


def test_python_plots_the_area(server: Server, tmp_path: Path) -> None:
    plot = tmp_path / "area.png"
    output = run("python", "examples/python/area.py", "--server", server.grpc, "--finest=512", plot)
    assert float(output.split()[-1]) == pytest.approx(1.5066, abs=0.005)
    assert plot.read_bytes().startswith(b"\x89PNG")
