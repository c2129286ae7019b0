"""Each limit at its value, just over it, and at ten times, on a server with capped memory."""

import resource
import select
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import pytest

from tests.operations.operated import (
    Operated,
    endless_path,
    endless_tile,
    get,
    operating,
    outcome,
    pb,
    pb_grpc,
    wait_until,
)

MEMORY_CAP = 1 << 30
PEAK_MIB = 256
REFUSAL_SECONDS = 1


@contextmanager
def capped(folder: Path, *flags: str) -> Iterator[Operated]:
    with operating(folder, *flags) as server:
        resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        yield server
        peak = server.kernel_figure("VmHWM") / 1024
        print(f"peak memory {peak:.0f} MiB")
        assert peak < PEAK_MIB


@contextmanager
def quickly() -> Iterator[None]:
    start = time.monotonic()
    yield
    seconds = time.monotonic() - start
    print(f"refused in {1000 * seconds:.1f} ms")
    assert seconds < REFUSAL_SECONDS


@dataclass
class Request:
    """The same request for either protocol."""

    path: str
    call: Callable[[Any], object]

    def outgrows_a_url(self) -> bool:
        return len(self.path) > 64 << 10


def tile(z: int = 3, x: str = "0", size: int = 64, **options: int | str) -> Request:
    path = f"/tiles/{z}/{x}/0.png?" + urlencode({"size": size, **options})
    if "format" in options:
        options["format"] = f"FORMAT_{options['format']}".upper()
    if "iterations" in options:
        options["iterations64"] = options.pop("iterations")
    message = pb.RenderTileRequest(z=z, x=x, y="0", size=size, options=options)
    return Request(path, lambda stub: stub.RenderTile(message, timeout=60))


def frame(width: int = 2, height: int = 2, re: str = "3", radius: str = "1") -> Request:
    centre = {"re": re, "im": "3", "radius": radius}
    message = pb.RenderFrameRequest(centre=centre, width=width, height=height)
    path = "/frame.png?" + urlencode({**centre, "size": f"{width}x{height}"})
    return Request(path, lambda stub: list(stub.RenderFrame(message, timeout=60)))


def around(limit: int) -> list[int]:
    return [limit, limit + 1, 10 * limit]


# The words that a refusal must hold, and the three requests.
LIMITS = {
    # From 2^53 on, a URL is refused in other words, before the limit is looked at.
    "iterations": ("iterations", [tile(iterations=n) for n in (10**15, 10**15 + 1, 9 * 10**15)]),
    "tile size": ("size", [tile(size=n) for n in around(1024)]),
    "size of counts": ("512", [tile(size=n, format="counts") for n in (512, 1024)]),
    "antialias": ("antialias", [tile(antialias=n) for n in around(4)]),
    "colours": ("palette", [tile(palette=",".join(["123456"] * n)) for n in around(1024)]),
    "period": ("period", [tile(period=n) for n in around(10**9)]),
    "zoom": ("32768", [tile(z=n) for n in around(32_768)]),
    "digits of x": ("400000", [tile(x="0" * n) for n in (400_000, 400_001)]),
    "frame width": ("65536", [frame(width=n) for n in around(65_536)]),
    "frame height": ("65536", [frame(height=n) for n in around(65_536)]),
    "frame pixels": ("1000000", [frame(1000, n) for n in around(1000)]),
    "depth": ("radius", [frame(radius=r) for r in ("2.1e-300005", "2e-300005", "2.1e-300006")]),
    "characters": ("400000", [frame(re="3.".ljust(n, "1")) for n in (400_000, 400_001)]),
    "magnitude": ("1e6", [frame(re=str(n)) for n in around(10**6)]),
    "exponent": ("400000", [frame(re=f"1e-{n}") for n in around(400_000)]),
}


@pytest.mark.parametrize("name", LIMITS)
def test_request_is_served_up_to_its_limit(tmp_path: Path, name: str) -> None:
    words, (within, *beyond) = LIMITS[name]
    with capped(tmp_path, "--max-frame-pixels=1e6") as server, server.channel() as channel:
        stub = pb_grpc.RendererStub(channel)
        assert outcome(partial(within.call, stub)) == ("OK", "")
        assert server.get(within.path).status == (414 if within.outgrows_a_url() else 200)
        for request in beyond:
            with quickly():
                code, message = outcome(partial(request.call, stub))
            with quickly():
                reply = server.get(request.path)
            assert code == "INVALID_ARGUMENT"
            assert words in message
            assert len(message) < 300
            if request.outgrows_a_url():
                assert reply.status == 414
            else:
                assert (reply.status, reply.body.decode()) == (400, message + "\n")


def test_tile_that_can_never_fit_the_memory_is_malformed(tmp_path: Path) -> None:
    with capped(tmp_path, "--memory-mb=1") as server, server.channel() as channel:
        assert server.get(tile(size=256).path).status == 200
        for request in (tile(size=512), tile(size=1024)):
            with quickly():
                reply = server.get(request.path)
            assert reply.status == 400
            assert b"--memory-mb" in reply.body
            assert outcome(partial(request.call, pb_grpc.RendererStub(channel)))[0] == (
                "INVALID_ARGUMENT"
            )


def test_http_head(tmp_path: Path) -> None:
    with capped(tmp_path) as server:
        for size, status in zip(around(64 << 10), [b"200", b"431", b"431"], strict=True):
            head = b"GET /info.json HTTP/1.1\r\nHost: a\r\nFiller: ".ljust(size - 4, b"a")
            with server.socket("http") as peer, quickly():
                peer.sendall(head + b"\r\n\r\n")
                assert peer.recv(12).split()[1] == status


def test_grpc_message_and_metadata(tmp_path: Path) -> None:
    with capped(tmp_path) as server, server.channel() as channel:
        info = channel.unary_unary("/mandel.v1.Renderer/GetServerInfo")
        render = channel.unary_unary("/mandel.v1.Renderer/RenderTile")
        within, *beyond = around(2 << 20)
        # A message may repeat its fields.
        eight_bytes = pb.RenderTileRequest(z=1, x="0", y="0").SerializeToString()
        assert len(eight_bytes) == 8
        assert outcome(partial(render, eight_bytes * (within // 8)))[0] == "OK"
        for size in beyond:
            with quickly():
                code, message = outcome(partial(render, bytes(size)))
            assert code == "RESOURCE_EXHAUSTED"
            assert "2097152" in message
        assert outcome(partial(info, b"", metadata=[("filler", "a" * 7000)]))[0] == "OK"
        for size in (16 << 10, 160 << 10):
            # gRPC delays this refusal on purpose, by up to a second.
            filler = [("filler", "a" * size)]
            code, message = outcome(partial(info, b"", metadata=filler, timeout=3))
            assert code == "RESOURCE_EXHAUSTED"
            assert "metadata" in message


def test_grpc_message_larger_than_all_buffers_is_dropped_on_the_way(tmp_path: Path) -> None:
    with capped(tmp_path, "--max-connections=1", "--max-queued=1") as server:
        with server.channel() as channel:
            check = channel.unary_unary("/grpc.health.v1.Health/Check")
            assert outcome(partial(check, bytes(PEAK_MIB << 20)))[0] == "RESOURCE_EXHAUSTED"
        assert server.get(tile().path).status == 200


@pytest.mark.parametrize("offered", around(16))
def test_queue(tmp_path: Path, offered: int) -> None:
    with capped(tmp_path, "--max-queued=16") as server, server.channel() as channel:
        render = pb_grpc.RendererStub(channel).RenderTile
        calls = [render.future(endless_tile(10**7 - n)) for n in range(offered)]
        wait_until(lambda: server.metric("mandel_open_requests ") == 16)
        wait_until(lambda: sum(call.done() for call in calls) == offered - 16)
        for call in filter(lambda call: call.done(), calls):
            assert call.code().name == "RESOURCE_EXHAUSTED"
            assert "--max-queued" in call.details()
        with quickly():
            reply = server.get(endless_path(10**6))
        assert (reply.status, reply.headers["Retry-After"]) == (503, "1")
        for call in calls:
            call.cancel()
        wait_until(lambda: server.get(tile().path).status == 200)


@pytest.mark.parametrize("offered", around(16))
def test_connections(tmp_path: Path, offered: int) -> None:
    with capped(tmp_path, "--max-connections=16") as server:
        results: Counter[str] = Counter()
        with ExitStack() as held:
            for _ in range(offered):
                reply = get(held.enter_context(closing(server.connection())), "/info.json")
                results[f"{reply.status} {reply.headers['Retry-After']}"] += 1
                stub = pb_grpc.RendererStub(held.enter_context(server.channel()))
                results[outcome(partial(tile().call, stub))[0]] += 1
        over = offered - 16
        assert results == Counter({"200 None": 16, "OK": 16, "503 1": over, "UNAVAILABLE": over})
        wait_until(lambda: server.get("/info.json").status == 200)


def test_timeouts(tmp_path: Path) -> None:
    flags = ["--tile-timeout=1s", "--frame-timeout=1s", "--idle-timeout=1s"]
    with capped(tmp_path, *flags) as server, server.channel() as channel:
        stub = pb_grpc.RendererStub(channel)
        slow_frame = frame(65_536, 65_536)

        def is_closed(port: str) -> bool:
            with server.socket(port) as peer:
                while select.select([peer], [], [], 10)[0]:
                    if not peer.recv(4096):
                        return True
            return False

        cases: list[tuple[Callable[[], object], object]] = [
            (lambda: outcome(lambda: stub.RenderTile(endless_tile()))[0], "DEADLINE_EXCEEDED"),
            (lambda: outcome(lambda: slow_frame.call(stub))[0], "DEADLINE_EXCEEDED"),
            (lambda: server.get(endless_path()).status, 504),
            (lambda: is_closed("http"), True),
            (lambda: is_closed("grpc"), True),
        ]
        for attempt, expected in cases:
            start = time.monotonic()
            assert attempt() == expected
            seconds = time.monotonic() - start
            print(f"ended after {seconds:.2f} s")
            assert 0.85 < seconds < 2
