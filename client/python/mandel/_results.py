"""What calls return."""

import base64
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mandel._errors import InvalidArgumentError
from mandel.v1 import renderer_pb2 as pb

Samples: TypeAlias = NDArray[Any]

_CHANNELS = {"count": "<u8", "smooth": "<f8", "distance": "(2,)<f4"}
_FILE_KINDS = {"png", "webp", "npy", "exr", "jpg", "jpeg"}


def pixel_type(options: dict[str, Any]) -> np.dtype[Any] | None:
    """For the options in force: plain for one channel, structured for more, None for an image."""
    if options["format"] == "counts":
        return np.dtype("<u4")
    if options["format"] != "samples":
        return None
    channels = [(name, _CHANNELS[name]) for name in options["channels"].split(",")]
    return np.dtype(channels if len(channels) > 1 else channels[0][1])


@dataclass(frozen=True, repr=False)
class Picture:
    """A tile or a frame. A notebook shows it."""

    data: bytes
    """The file, in the format asked for."""
    width: int
    height: int
    options: dict[str, Any]
    """The options in force, as keywords, with defaults and `auto` filled in."""
    info: pb.RenderInfo
    """How it was made."""

    @property
    def _kind(self) -> str:
        return str(self.options["format"]).rstrip("0123456789")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes `data`. It refuses a name that promises another kind of file."""
        promised = Path(path).suffix[1:].lower()
        if promised in _FILE_KINDS - {self._kind}:
            raise InvalidArgumentError(f"this picture's format is {self._kind}, not {promised}")
        Path(path).write_bytes(self.data)

    def array(self) -> Samples:
        """For the formats `samples` and `counts`: an array like that of `Client.samples`."""
        pixel = pixel_type(self.options)
        if pixel is None:
            raise InvalidArgumentError(f"format must be samples or counts; got {self._kind}")
        return np.ndarray((self.height, self.width), pixel, bytearray(self.data))

    def __repr__(self) -> str:
        size = f"{self.width}x{self.height}"
        return f"<mandel.Picture: {size} {self.options['format']}, {len(self.data):,} bytes>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        if pixel_type(self.options) is not None:
            return {}
        mime, encoded = f"image/{self._kind}", base64.b64encode(self.data).decode()
        # Every notebook knows PNG, and leaves the rest to the browser.
        if self._kind == "png":
            return {mime: encoded}
        return {"text/html": f'<img src="data:{mime};base64,{encoded}">'}


@dataclass(frozen=True)
class Minibrot:
    """A small copy of the set. Its coordinates are text, which keeps every digit."""

    period: int
    re: str
    im: str
    size: str
    """Roughly how large it is, if the whole set has size 1."""
    radius: str
    """That of a view which shows it well."""
    iterations: int
    bulb: bool
    """Whether it buds from a larger part, and has a disc in place of a cardioid."""
    view: dict[str, Any] = field(repr=False)
    """The keywords that show it upright: `client.frame(**minibrot.view)`."""


@dataclass(frozen=True)
class Location:
    """A view that a file or a link holds."""

    view: dict[str, Any]
    """The keywords that show it: `client.frame(**location.view)`. Text may give no radius."""
    warnings: list[str]
    """What the user should know, such as text that was left unused."""
    palette: str | None
    """Its colours, if it has any, for the keyword `palette`."""


@dataclass(frozen=True)
class Survey:
    """An iteration limit and a colour curve that suit a view."""

    iterations: int
    curve: str
    inside: float
    """The share of the view that was shown to lie inside the set."""
    undecided: float
    """The share that had neither escaped nor been shown to be inside after `reach` iterations."""
    reach: int
