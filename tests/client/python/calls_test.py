"""The Python client's calls and their arguments, against the real server."""

import asyncio
import base64
import inspect
import io
import json
from collections.abc import Iterator
from decimal import Decimal, localcontext
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from PIL import Image

import mandel
from tests.python.fixtures import fetch
from tests.python.processes import Server, run

VIEW: dict[str, Any] = {"re": "-0.75", "im": "0.1", "radius": "0.5", "size": (48, 32)}
FLAGS = ["--re=-0.75", "--im=0.1", "--radius=0.5", "--size=48x32"]


@pytest.fixture(scope="module")
def client(server: Server) -> Iterator[mandel.Client]:
    with mandel.Client(server.grpc) as made:
        yield made


def record(picture: mandel.Picture) -> dict[str, Any]:
    return dict(json.loads(Image.open(io.BytesIO(picture.data)).info["mandel"]))


def test_a_tile_is_the_servers(client: mandel.Client, tile: bytes) -> None:
    assert client.tile(3, 5, 2).data == tile
    assert client.tile(np.uint8(3), "5", 2.0).data == tile
    assert client.tile("3", np.float32(5), Decimal("2.0")).data == tile


def test_a_tiles_column_may_be_longer_than_str_allows(client: mandel.Client) -> None:
    picture = client.tile(15_000, 2**14_999, 2**14_999, size=64, iterations=10)
    assert Decimal(record(picture)["tile"]["x"]) == 2**14_999


def test_a_location_gives_the_keywords_of_its_frame(client: mandel.Client, tmp_path: Path) -> None:
    picture = client.frame(bounds=(-2, 1, -1, 1), size=(90, 60), flip=True, region=(0, 2, 30, 20))
    (tmp_path / "large.png").write_bytes(picture.data + bytes(3 << 20))
    assert client.frame(**client.read_location(tmp_path / "large.png").view).data == picture.data
    link = "#re=0&im=1&radius=2&iterations=auto"
    view = {"re": "0", "im": "1", "radius": "2", "iterations": "auto", "flip": False}
    assert client.read_location(link) == mandel.Location(view, [], None)
    assert client.read_location("#f00 #00f") == mandel.Location({}, [], "ff0000,0000ff")
    with pytest.raises(mandel.InvalidArgumentError, match="limit of 1 MiB"):
        client.read_location(link + " " * (3 << 20))


def test_a_frame_is_the_servers(client: mandel.Client, server: Server) -> None:
    picture = client.frame(
        bounds=(-2, 1, -1, Fraction(3, 2)), width=90, height=60, flip=True, region=(1, 2, 30, 20)
    )
    query = "bounds=-2,1,-1,1.5&size=90x60&flip&region=1,2,30,20"
    assert picture.data == fetch(f"http://{server.http}/frame.png?{query}")
    assert (picture.width, picture.height) == (30, 20)


@pytest.mark.parametrize("channels", ["count", "smooth", "distance", "distance,count", None])
def test_samples_equal_the_commands_file(
    client: mandel.Client, server: Server, tmp_path: Path, channels: str | None
) -> None:
    flags = [*FLAGS, f"--server={server.grpc}", *([f"--channels={channels}"] if channels else [])]
    run("client/mandel", "frame", *flags, "-o", tmp_path / "a.npy")
    want = np.load(tmp_path / "a.npy")
    picture = client.frame(**VIEW, format="samples", channels=channels)
    for got in (client.samples(**VIEW, channels=channels), picture.array()):
        assert (got.shape, got.dtype, got.tobytes()) == (want.shape, want.dtype, want.tobytes())
        assert got.flags.writeable


def test_many_chunks_fill_one_array(client: mandel.Client) -> None:
    counts = client.samples(**VIEW, width=700, height=400, format="counts")
    assert counts.dtype == np.uint32
    assert np.mean(client.samples(**VIEW, width=700, height=400)["count"] == counts) > 0.99


def test_every_option_of_the_server_is_a_keyword(client: mandel.Client) -> None:
    for option in client.info().options:
        with pytest.raises(mandel.InvalidArgumentError, match=f"^{option.name} must"):
            client.frame(**VIEW, **dict[str, Any]({option.name: object()}))


def test_the_options_in_force_repeat_the_picture(client: mandel.Client) -> None:
    first = client.frame(**VIEW, iterations="auto", curve="auto", formula="burning-ship")
    assert first.options["iterations"] == client.survey(**VIEW, formula="burning-ship").iterations
    assert client.frame(**VIEW, **first.options).data == first.data


def test_a_limit_may_need_64_bits(client: mandel.Client) -> None:
    assert client.samples(0, 0, "0.1", size=2, iterations=10**12)["count"].min() == 10**12
    assert client.frame(0, 0, "0.1", size=2, iterations="1e12").options["iterations"] == 10**12


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ({"re": -0.75, "im": 0.1, "radius": Fraction(1, 2)}, {}),
        ({"re": np.float64(-0.75), "im": np.float32(0.1), "radius": Decimal("0.5")}, {}),
        ({"re": " \N{MINUS SIGN}0.75 ", "size": "48 X 32"}, {}),
        ({"size": np.array([48, 32]), "flip": np.False_, "palette": None}, {}),
        ({"size": 20.0}, {"size": (20, 20)}),
        ({"iterations": 1e3}, {"iterations": 1000}),
        ({"iterations": " 1_000 "}, {"iterations": np.int64(1000)}),
        ({"iterations": "1,000"}, {"iterations": 1000}),
        ({"formula": "Burning_Ship"}, {"formula": "burning-ship"}),
        ({"julia": -0.8 + 0.156j}, {"julia": "-0.8,0.156"}),
        ({"julia": (Decimal("-0.8"), Fraction(156, 1000))}, {"julia": "-0.8,0.156"}),
        ({"curve": [(1, 0), (90, 1.5)]}, {"curve": "1:0,90:1.5"}),
        ({"transform": np.array([[1, 2], [0, 1]])}, {"transform": "1,2,0,1"}),
        ({"palette": ["001f3f", "ffffff"]}, {"palette": "001f3f,ffffff"}),
        ({"rotate": "30", "offset": Fraction(1, 3)}, {"rotate": 30, "offset": 1 / 3}),
    ],
)
def test_numbers_as_people_type_them(
    client: mandel.Client, typed: dict[str, Any], clean: dict[str, Any]
) -> None:
    assert client.frame(**VIEW | typed).data == client.frame(**VIEW | clean).data


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"re": "-0,75"}, "^re "),
        ({"re": float("nan")}, "^re "),
        ({"re": 1j}, "^re must be a real number"),
        ({"im": True}, "^im must be a real number"),
        ({"radius": 0}, "^radius "),
        ({"radius": None}, "either re, im and radius, or bounds"),
        ({"bounds": (0, 1, 0, 1)}, "either re, im and radius, or bounds"),
        ({"size": (1, 2, 3)}, r"^size must be \(width, height\)"),
        ({"size": (-1, 2)}, "^width must be a whole number"),
        ({"size": 0}, "^width "),
        ({"region": (0, 0, 1.5, 1)}, "^region.width must be a whole number"),
        ({"flip": "no"}, "^flip must be True or False"),
        ({"iterations": 2.5}, "^iterations must be a whole number"),
        ({"iterations": "1,5"}, "^iterations must be a whole number"),
        ({"iterations": 10**5000}, "^iterations must be a whole number"),
        ({"iteration": 5}, "Did you mean iterations"),
        ({"period": "long"}, "^period must be a finite number"),
        ({"period": 10**400}, "^period "),
        ({"shading": "flat"}, "^shading must be one of smooth, banded"),
        ({"palette": "nope"}, "^palette must .*dusk"),
        ({"julia": (Fraction(1, 3), 0)}, "^julia must have a decimal form that ends"),
    ],
)
def test_a_bad_argument_is_refused_by_name(
    client: mandel.Client, bad: dict[str, Any], message: str
) -> None:
    with pytest.raises(mandel.InvalidArgumentError, match=message):
        client.frame(**VIEW | bad)


def test_no_digit_is_lost_whatever_the_decimal_context(client: mandel.Client) -> None:
    re, im = Decimal("0." + "1234567891" * 70), 1 + Fraction(1, 2**15_000)
    with localcontext() as context:
        context.prec = 3
        picture = client.frame(re, im, Fraction(1, 10**600), size=2, iterations=10)
    sent = {key: Decimal(text) for key, text in record(picture)["frame"]["centre"].items()}
    assert (sent["re"], Fraction(sent["im"]), sent["radius"]) == (re, im, Decimal("1e-600"))


@pytest.mark.parametrize("radius", ["1e-300", Decimal("1e-300"), Fraction(1, 7 * 10**300), 1e-300])
def test_an_endless_fraction_is_rounded_far_below_a_pixel(
    client: mandel.Client, radius: str | Decimal | Fraction | float
) -> None:
    picture = client.frame(Fraction(1, 3), 1, radius, size=2, iterations=10)
    sent = Fraction(record(picture)["frame"]["centre"]["re"])
    assert abs(sent - Fraction(1, 3)) < Fraction(1, 10**350)


def test_a_float_that_is_too_short_for_its_view_draws_a_warning(client: mandel.Client) -> None:
    with pytest.warns(UserWarning, match="^re is a float") as caught:
        client.frame(-0.743643887037158704752191506114774, 0.5, 1e-30, size=2, iterations=10)
    assert [Path(warning.filename).name for warning in caught] == ["calls_test.py"]


@pytest.mark.parametrize("options", [{}, {"formula": "burning-ship"}, {"power": 3}])
def test_a_minibrots_view_shows_it(client: mandel.Client, options: dict[str, Any]) -> None:
    place = ("0", "1.1", "0.02") if "power" in options else ("-1.86", "0", "1e-3")
    found = client.find(*place, copies_only=True, **options)
    assert found.period > 1
    assert options.items() <= found.view.items()
    counts = client.samples(**found.view, size=33, channels="count")
    assert counts.min() < counts[16, 16] == found.iterations


def test_errors_carry_the_servers_code_and_message(client: mandel.Client) -> None:
    with pytest.raises(ValueError, match=r"^x ") as refusal:
        client.tile(3, 8, 2)
    assert isinstance(refusal.value, mandel.Error)
    assert refusal.value.code == "OUT_OF_RANGE"
    with pytest.raises(mandel.NotFoundError):
        client.find(1, 1, "0.01")


def test_a_notebook_shows_pictures_and_not_numbers(client: mandel.Client) -> None:
    picture = client.frame(**VIEW, format="png8")
    assert base64.b64decode(picture._repr_mimebundle_()["image/png"]) == picture.data
    assert len(repr(picture)) < 60
    assert client.tile(0, 0, 0, format="counts")._repr_mimebundle_() == {}


def test_a_file_is_what_its_name_says(client: mandel.Client, tmp_path: Path) -> None:
    picture = client.frame(**VIEW)
    picture.save(tmp_path / "a.PNG")
    with pytest.raises(ValueError, match="format is png, not webp"):
        picture.save(tmp_path / "a.webp")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [picture.data]


def test_a_listener_hears_the_progress(server: Server) -> None:
    heard: list[mandel.Progress] = []
    with mandel.Client(server.grpc, progress=heard.append) as client:
        client.samples(**VIEW, width=600, height=600)
    shares = [progress.share for progress in heard]
    assert shares == sorted(shares)
    assert len(shares) > 1
    assert shares[-1] == 1


def test_asyncio_has_every_call(client: mandel.Client, server: Server, tile: bytes) -> None:
    made_outside_the_loop = mandel.AsyncClient(server.grpc)
    assert asyncio.run(made_outside_the_loop.tile(3, 5, 2)).data == tile

    async def main() -> None:
        async with made_outside_the_loop as other:
            assert (await other.tile(3, 5, 2)).data == tile
            assert (await other.frame(**VIEW)).data == client.frame(**VIEW).data
            assert (await other.samples(**VIEW)).tobytes() == client.samples(**VIEW).tobytes()
            assert await other.survey(**VIEW) == client.survey(**VIEW)
            assert (await other.find("-1.7549", 0, "0.001")).period == 3
            assert (await other.info()).version == client.info().version
            with pytest.raises(mandel.InvalidArgumentError, match=r"^x "):
                await other.tile(3, 8, 2)

    asyncio.run(main())


def test_help_shows_a_calls_own_arguments(client: mandel.Client) -> None:
    assert list(inspect.signature(client.tile).parameters)[:3] == ["z", "x", "y"]
    assert "map tile" in str(inspect.getdoc(mandel.AsyncClient.tile))
