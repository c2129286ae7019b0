"""Reads the messages of one attempt at a call. Nothing here waits, so both clients share it."""

from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

import numpy as np

from mandel import _echo, _options
from mandel._errors import Error, from_status
from mandel._progress import Progress
from mandel._results import Location, Minibrot, Picture, Samples, Survey, pixel_type
from mandel.v1 import renderer_pb2 as pb

Result = TypeVar("Result")


def _lost(what: str) -> Error:
    return from_status("DATA_LOSS", f"the server {what}")


def _orbit(steps: int, share: float = 0) -> Progress:
    return Progress(min(share, 1), f"reference orbit, step {steps:,}")


class Reader(ABC, Generic[Result]):
    @abstractmethod
    def read(self, message: Any) -> Progress | None:  # noqa: ANN401
        """Takes the next message, and returns any news in it."""

    @abstractmethod
    def result(self) -> Result:
        """Once the call has ended with OK."""


class _Single(Reader[Result]):
    """For a call whose result comes in one message."""

    _found: Result | None = None

    def result(self) -> Result:
        if self._found is None:
            raise _lost("ended the call with no result")
        return self._found


class InfoReader(_Single[pb.GetServerInfoResponse]):
    def read(self, message: pb.GetServerInfoResponse) -> None:
        self._found = message


class TileReader(_Single[Picture]):
    def __init__(self, request: pb.RenderTileRequest) -> None:
        self._request = request

    def read(self, message: pb.RenderTileResponse) -> None:
        asked = self._request.options
        _echo.check(asked, message.options)
        # The first release echoes nothing.
        options = message.options if message.HasField("options") else asked
        side = self._request.size or 256
        keywords = {"format": "png"} | _options.keywords(options)
        self._found = Picture(message.data, side, side, keywords, message.info)


class MinibrotReader(_Single[Minibrot]):
    def __init__(self, request: pb.FindMinibrotRequest) -> None:
        self._request = request

    def read(self, message: pb.FollowSearchResponse | pb.FindMinibrotResponse) -> Progress | None:
        if isinstance(message, pb.FindMinibrotResponse):
            self._keep(message)
        elif message.HasField("found"):
            self._keep(message.found)
        elif message.HasField("progress"):
            return Progress(message.progress.refined, f"search, period {message.progress.period:,}")
        return None

    def _keep(self, found: pb.FindMinibrotResponse) -> None:
        if self._request.copies_only and found.bulb:
            raise _echo.too_old("the option copies_only")
        if not found.HasField("power"):
            _echo.check(self._request.options, pb.Options(), pb.Options.FORMULA_FIELD_NUMBER)
        fields = _options.keywords(found)
        names = {*pb.Centre.DESCRIPTOR.fields_by_name, *pb.Options.DESCRIPTOR.fields_by_name}
        self._found = Minibrot(
            period=found.period,
            re=found.re,
            im=found.im,
            size=found.size,
            radius=found.radius,
            iterations=found.iterations64 or found.iterations,
            bulb=found.bulb,
            view={name: value for name, value in fields.items() if name in names},
        )


class LocationReader(_Single[Location]):
    def read(self, message: pb.ReadLocationResponse) -> None:
        frame = message.frame
        view = _options.keywords(frame.centre) | _options.keywords(frame.options)
        if view.pop("iterations_auto", False):
            view["iterations"] = "auto"
        if frame.HasField("bounds"):
            edges = frame.bounds
            view["bounds"] = (edges.left, edges.right, edges.bottom, edges.top)
        if frame.HasField("region"):
            part = frame.region
            view["region"] = (part.x, part.y, part.width, part.height)
        if message.sized:
            view["size"] = (frame.width, frame.height)
        if message.HasField("frame"):
            view["flip"] = frame.flip
        self._found = Location(view, list(message.warnings), message.palette or None)


class SurveyReader(_Single[Survey]):
    def read(self, message: pb.FollowSurveyResponse) -> Progress | None:
        if message.HasField("found"):
            found = message.found
            limit = found.iterations64 or found.iterations
            self._found = Survey(limit, found.curve, found.inside, found.undecided, found.reach)
        elif message.progress.reference_steps:
            return _orbit(message.progress.reference_steps)
        elif message.HasField("progress"):
            news = message.progress
            return Progress(news.done, f"survey, trying {news.reach:,} iterations")
        return None


class _FrameReader(Reader[Result]):
    """A header, then chunks, then the render info."""

    def __init__(self, request: pb.RenderFrameRequest) -> None:
        self._asked = request.options
        self._header: pb.FrameHeader | None = None
        self._info: pb.RenderInfo | None = None
        self._received = 0

    @abstractmethod
    def _store(self, header: pb.FrameHeader, data: bytes) -> None:
        """Takes the bytes that follow the first `_received`."""

    def read(self, message: pb.RenderFrameResponse) -> Progress | None:
        part = message.WhichOneof("part")
        if part == "header" and self._header is None:
            self._header = message.header
            echoed = pb.Options(iterations_auto=message.header.HasField("survey"))
            echoed.MergeFrom(message.header.options)
            _echo.check(self._asked, echoed)
        elif part == "chunk" and self._header is not None and self._info is None:
            return self._read_chunk(self._header, message.chunk)
        elif part == "info" and self._header is not None and self._info is None:
            self._info = message.info
        elif part is not None:  # None is a kind of message that a later server adds.
            raise _lost("sent the parts of the frame out of order")
        return None

    def _read_chunk(self, header: pb.FrameHeader, chunk: pb.FrameChunk) -> Progress:
        data = chunk.data
        self._store(header, data)
        self._received += len(data)
        if chunk.reference_steps and not chunk.progress:
            return _orbit(chunk.reference_steps, chunk.reference_steps / header.options.iterations)
        return Progress(chunk.progress, "pixels")

    def _ends(self) -> tuple[pb.FrameHeader, pb.RenderInfo]:
        if self._header is None or self._info is None or not self._received:
            raise _lost("ended the frame before it was complete")
        return self._header, self._info


class PictureReader(_FrameReader[Picture]):
    def __init__(self, request: pb.RenderFrameRequest) -> None:
        super().__init__(request)
        self._chunks: list[bytes] = []

    def _store(self, header: pb.FrameHeader, data: bytes) -> None:
        self._chunks.append(data)

    def result(self) -> Picture:
        header, info = self._ends()
        options = _options.keywords(header.options)
        return Picture(b"".join(self._chunks), header.width, header.height, options, info)


class SamplesReader(_FrameReader[Samples]):
    """Fills the array as chunks arrive, so that no second copy of it ever exists."""

    _array: Samples | None = None

    def _store(self, header: pb.FrameHeader, data: bytes) -> None:
        if self._array is None:
            # Each chunk passes through several buffers. Once glibc has freed a block this large, it
            # keeps those for the next chunk, where it would return them and fault them in again.
            np.empty(30 << 20, np.uint8)
            pixel = pixel_type(_options.keywords(header.options))
            self._array = np.empty((header.height, header.width), pixel)
        room = self._array.reshape(-1).view(np.uint8)[self._received :]
        if len(data) > len(room):
            raise _lost("sent more samples than the frame has")
        room[: len(data)] = np.frombuffer(data, np.uint8)

    def result(self) -> Samples:
        self._ends()
        if self._array is None or self._received < self._array.nbytes:
            raise _lost("sent fewer samples than the frame has")
        return self._array
