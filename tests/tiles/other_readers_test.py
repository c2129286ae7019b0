"""Pyramids and WebP as other people's programs read them."""

import io
import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

from tests.python.fixtures import fetch
from tests.python.processes import Server, run

# Prints an archive's header, and unpacks the tiles that it is asked for by their addresses.
UNPACK = """
import json, pathlib, sys
from pmtiles.reader import MmapSource, Reader
with open(sys.argv[1], "rb") as file:
    reader = Reader(MmapSource(file))
    for name in sys.argv[3:]:
        tile = reader.get(*map(int, name.split("-")))
        pathlib.Path(sys.argv[2], name).write_bytes(tile)
    print(json.dumps(reader.header() | reader.metadata(), default=lambda value: value.name))
"""


def mandel(server: Server, *arguments: str | Path) -> None:
    run("client/mandel", "--server", server.grpc, *arguments)


def pixels(file: bytes) -> bytes:
    return Image.open(io.BytesIO(file)).convert("RGB").tobytes()


@pytest.mark.parametrize("ending", ["png", "webp"])
def test_gdal_reads_mbtiles(server: Server, tmp_path: Path, ending: str) -> None:
    store = tmp_path / "a.mbtiles"
    mandel(server, "tiles", "--zoom=0-3", "--format", ending, "-o", store)
    info = json.loads(run("gdalinfo", "-json", store))
    assert (info["driverShortName"], info["size"]) == ("MBTiles", [2048, 2048])
    for level in range(4):
        mosaic = tmp_path / f"{level}.png"
        run("gdal_translate", "-oo", f"ZOOM_LEVEL={level}", store, mosaic)
        view = f"re=-0.75&im=0&radius=2&size={256 << level}&iterations=1750"
        assert pixels(mosaic.read_bytes()) == pixels(
            fetch(f"http://{server.http}/frame.png?{view}")
        )


def test_gdal_reads_rows_the_right_way_up(server: Server, tmp_path: Path) -> None:
    store, mosaic = tmp_path / "a.mbtiles", tmp_path / "a.png"
    mandel(server, "tiles", "--zoom=1-2", "--root=2/2/1", "--iterations=500", "-o", store)
    run("gdal_translate", store, mosaic)
    view = "re=-0.25&im=0.5&radius=0.5&size=1024&iterations=500"
    assert pixels(mosaic.read_bytes()) == pixels(fetch(f"http://{server.http}/frame.png?{view}"))


# The second has too many tiles for one directory.
@pytest.mark.parametrize(("ending", "deepest"), [("webp", 3), ("png", 7)])
def test_the_pmtiles_package_reads_an_archive(
    server: Server, tmp_path: Path, ending: str, deepest: int
) -> None:
    store = tmp_path / "a.pmtiles"
    look = ["--size=64", "--iterations=300", "--formula=burning-ship", f"--format={ending}"]
    mandel(server, "tiles", f"--zoom=0-{deepest}", "--root=2/2/2", *look, "-o", store)
    every = [(z, x, y) for z in range(deepest + 1) for x in range(1 << z) for y in range(1 << z)]
    chosen = every[:85] + every[85::97]
    python = Path(shutil.which("gdalinfo") or "").with_name("python")
    names = [f"{z}-{x}-{y}" for z, x, y in chosen]
    header = json.loads(run(python, "-c", UNPACK, store, tmp_path, *names))
    assert (header["tile_type"], header["max_zoom"]) == (ending.upper(), deepest)
    assert header["addressed_tiles_count"] == len(every) > header["tile_contents_count"]
    assert (header["leaf_directory_length"] > 0) == (deepest == 7)
    assert json.loads(header["mandel"])["tile"]["z"] == 2
    for name, (z, x, y) in zip(names, chosen, strict=True):
        path = f"burning-ship/{2 + z}/{(2 << z) + x}/{(2 << z) + y}.png?size=64&iterations=300"
        served = fetch(f"http://{server.http}/tiles/{path}")
        assert pixels((tmp_path / name).read_bytes()) == pixels(served), name


@pytest.mark.parametrize(
    "path", ["tiles/3/5/2@2x.{}", "frame.{}?re=-0.7453&im=0.1127&radius=0.005&shading=slope"]
)
def test_lossless_webp_decodes_to_the_pixels_of_the_png(server: Server, path: str) -> None:
    webp, png = (fetch(f"http://{server.http}/{path.format(ending)}") for ending in ("webp", "png"))
    assert Image.open(io.BytesIO(webp)).format == "WEBP"
    assert pixels(webp) == pixels(png)
