"""Reads the arguments that say where a picture is, and how large."""

import inspect
import re
import traceback
import warnings
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, TypeAlias

from mandel import _numbers
from mandel._errors import InvalidArgumentError, must
from mandel._numbers import Number
from mandel.v1 import renderer_pb2 as pb

# A sequence, or text as on the command line.
Numbers: TypeAlias = str | Iterable[Number]
Size: TypeAlias = Number | Numbers

# A float that prints this many digits was probably cut from more, and a view this small shows it.
_FULL_FLOAT_DIGITS = 16
_FLOAT_RADIUS = Decimal("1e-15")


def _named(name: str, value: object, parts: str) -> dict[str, object]:
    names = parts.split(", ")
    items = value.split(",") if isinstance(value, str) else value
    if not isinstance(items, Iterable) or len(values := list(items)) != len(names):
        raise must(name, f"be ({parts})", value)
    return dict(zip(names, values, strict=True))


def sides(size: Size, width: Number | None, height: Number | None) -> tuple[int, int]:
    """`size` is a pair, "WIDTHxHEIGHT" or the side of a square. The other two override it."""
    if isinstance(size, str):
        size = re.sub("[xX\N{MULTIPLICATION SIGN}]", ",", size)
    pair = _named(
        "size", (size, size) if _numbers.parse(size) is not None else size, "width, height"
    )
    return (
        _numbers.whole("width", pair["width"] if width is None else width, 32),
        _numbers.whole("height", pair["height"] if height is None else height, 32),
    )


def region(value: Numbers) -> pb.Region:
    parts = _named("region", value, "x, y, width, height")
    return pb.Region(**{key: _numbers.whole(f"region.{key}", n, 32) for key, n in parts.items()})


def _depth_in_package() -> int:
    """The `stacklevel` of the line that called the client."""
    frames = (frame for frame, _ in traceback.walk_stack(inspect.currentframe()))
    return sum(frame.f_globals.get("__package__") == __package__ for frame in frames)


def centre(re: object, im: object, radius: object, aspect: float = 1) -> dict[str, str]:
    texts = _numbers.coordinates({"re": re, "im": im, "radius": radius}, aspect)
    is_deep = 0 < (_numbers.parse(texts["radius"]) or 0) < _FLOAT_RADIUS
    for name, value in (("re", re), ("im", im)):
        number = _numbers.parse(value) if is_deep and isinstance(value, float) else None
        if number and len(number.as_tuple().digits) >= _FULL_FLOAT_DIGITS:
            message = f"{name} is a float, with too few digits for this radius. Give it as text"
            warnings.warn(message, stacklevel=_depth_in_package())
    return texts


def view(
    re: Number | None,
    im: Number | None,
    radius: Number | None,
    bounds: Numbers | None,
    size: tuple[int, int],
) -> dict[str, Any]:
    """The fields that the requests for a frame and for a survey share."""
    width, height = size
    aspect = height / max(width, 1)
    given = [value is not None for value in (re, im, radius)]
    if given != [bounds is None] * 3:
        raise InvalidArgumentError("a view needs either re, im and radius, or bounds")
    if bounds is None:
        return {"centre": centre(re, im, radius, aspect), "width": width, "height": height}
    edges = _numbers.coordinates(_named("bounds", bounds, "left, right, bottom, top"), aspect)
    return {"bounds": edges, "width": width, "height": height}
