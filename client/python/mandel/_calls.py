"""The calls that a client offers. Each function only describes one, and either client makes it."""

import io
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, Generic

from google.protobuf.message import Message

from mandel import _echo, _numbers, _options, _replies, _views
from mandel._errors import Error, UnimplementedError, must
from mandel._numbers import Number
from mandel._replies import Reader, Result
from mandel._results import Location, Minibrot, Picture, Samples, Survey
from mandel._views import Numbers, Size
from mandel.v1 import renderer_pb2 as pb

_MAX_LOCATION_BYTES = 1 << 20


@dataclass(frozen=True)
class Call(Generic[Result]):
    method: str
    request: Message
    new_reader: Callable[[], Reader[Result]]
    timeout: float | None

    def instead(self, error: Error) -> "Call[Result]":
        """After a failure, returns a call that an older server has, or raises the best error."""
        asked = getattr(self.request, "options", pb.Options())
        if isinstance(error, UnimplementedError) and self.method == "FollowSearch":
            # Such a server would search without these options, and NOT_FOUND echoes nothing.
            _echo.check(asked, pb.Options(), pb.Options.FORMULA_FIELD_NUMBER)
            return replace(self, method="FindMinibrot")
        if isinstance(error, UnimplementedError) and self.method == "FollowSurvey":
            raise _echo.too_old("surveys and auto")
        if isinstance(error, UnimplementedError) and self.method == "ReadLocation":
            raise _echo.too_old("locations")
        raise _echo.explain(asked, error)


def tile(
    z: Number,
    x: Number,
    y: Number,
    *,
    size: Number | None = None,
    timeout: float | None = None,
    **options: object,
) -> Call[Picture]:
    """Renders a map tile, by default 256 pixels a side. x and y may be of any length."""
    request = pb.RenderTileRequest(
        z=_numbers.whole("z", z, 32),
        x=_numbers.index("x", x),
        y=_numbers.index("y", y),
        size=None if size is None else _numbers.whole("size", size, 32),
        options=_options.options(options),
    )
    return Call("RenderTile", request, partial(_replies.TileReader, request), timeout)


def _frame_request(
    view: dict[str, Any], flip: bool, region: Numbers | None, options: dict[str, object]
) -> pb.RenderFrameRequest:
    return pb.RenderFrameRequest(
        **view,
        flip=_options.switch("flip", flip),
        region=None if region is None else _views.region(region),
        options=_options.options(options),
    )


def frame(
    re: Number | None = None,
    im: Number | None = None,
    radius: Number | None = None,
    *,
    bounds: Numbers | None = None,
    size: Size = (1920, 1080),
    width: Number | None = None,
    height: Number | None = None,
    flip: bool = False,
    region: Numbers | None = None,
    timeout: float | None = None,
    **options: object,
) -> Call[Picture]:
    """Renders a picture of any view.

    The view is a centre and a `radius`, which is half its height, or else `bounds`: (left, right,
    bottom, top). `size` is (width, height). `flip` points the imaginary axis down, and `region`
    picks (x, y, width, height) of the pixels. Other keywords are options, such as `palette`.
    """
    view = _views.view(re, im, radius, bounds, _views.sides(size, width, height))
    request = _frame_request(view, flip, region, options)
    return Call("RenderFrame", request, partial(_replies.PictureReader, request), timeout)


def samples(
    re: Number | None = None,
    im: Number | None = None,
    radius: Number | None = None,
    *,
    bounds: Numbers | None = None,
    size: Size = (1920, 1080),
    width: Number | None = None,
    height: Number | None = None,
    flip: bool = False,
    region: Numbers | None = None,
    timeout: float | None = None,
    **options: object,
) -> Call[Samples]:
    """Computes a frame's raw values, as an array of shape (height, width) with row 0 on top.

    It has the fields "count", "smooth" and "distance". With one of them as `channels`, it is a
    plain array. The arguments are those of `frame`.
    """
    view = _views.view(re, im, radius, bounds, _views.sides(size, width, height))
    request = _frame_request(view, flip, region, options)
    request.options.format = request.options.format or pb.FORMAT_SAMPLES
    if request.options.format not in (pb.FORMAT_SAMPLES, pb.FORMAT_COUNTS):
        raise must("format", "be samples or counts", options["format"])
    return Call("RenderFrame", request, partial(_replies.SamplesReader, request), timeout)


def find(
    re: Number,
    im: Number,
    radius: Number,
    *,
    copies_only: bool = False,
    timeout: float | None = None,
    **options: object,
) -> Call[Minibrot]:
    """Finds the minibrot of lowest period within two radii, or raises `NotFoundError`.

    `copies_only` passes over bulbs. The options `formula` and `power` choose the set.
    """
    request = pb.FindMinibrotRequest(options=_options.options(options) if options else None)
    _options.fill(request, _views.centre(re, im, radius) | {"copies_only": copies_only})
    return Call("FollowSearch", request, partial(_replies.MinibrotReader, request), timeout)


def survey(
    re: Number | None = None,
    im: Number | None = None,
    radius: Number | None = None,
    *,
    bounds: Numbers | None = None,
    size: Size = (1920, 1080),
    width: Number | None = None,
    height: Number | None = None,
    iterations: Number | None = None,
    timeout: float | None = None,
    **options: object,
) -> Call[Survey]:
    """Finds an iteration limit and a colour curve for a view. Only the shape of `size` counts.

    If the limit is already chosen, `iterations` saves looking far past it for a curve.
    """
    view = _views.view(re, im, radius, bounds, _views.sides(size, width, height))
    request = pb.SurveyRequest(**view, options=_options.options(options))
    _options.fill(request, {"iterations": iterations})
    return Call("FollowSurvey", request, _replies.SurveyReader, timeout)


def read_location(
    source: str | bytes | os.PathLike[str], *, timeout: float | None = None
) -> Call[Location]:
    """Reads the view or the palette in text, a link, another program's file, or a picture.

    A `Path` names a file. A `str` or `bytes` is the contents itself, and no link is fetched.
    """
    request = pb.ReadLocationRequest()
    if isinstance(source, os.PathLike):
        request.name = Path(source).name.encode(errors="replace").decode()
        with Path(source).open("rb") as file:
            request.data = _excerpt(file)
    else:
        request.data = _excerpt(io.BytesIO(source.encode() if isinstance(source, str) else source))
    return Call("ReadLocation", request, _replies.LocationReader, timeout)


def _excerpt(file: BinaryIO) -> bytes:
    """A picture has zero bytes, and holds its view at one of its ends. A long text is refused."""
    data = file.read(_MAX_LOCATION_BYTES + 1)
    if len(data) <= _MAX_LOCATION_BYTES or b"\0" not in data:
        return data
    tail = _MAX_LOCATION_BYTES // 8
    file.seek(-tail, os.SEEK_END)
    return data[: _MAX_LOCATION_BYTES - tail] + file.read(tail)


def info(*, timeout: float | None = None) -> Call[pb.GetServerInfoResponse]:
    """Describes the server: its version, devices, limits, palettes, options and activity."""
    return Call("GetServerInfo", pb.GetServerInfoRequest(), _replies.InfoReader, timeout)
