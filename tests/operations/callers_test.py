"""No caller holds up another. Nothing is timed: the work in the way would take hours."""

import http.client
import json
import select
import socket
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from tests.operations.operated import Operated, endless_path, operating, wait_until

CHEAP = "/tiles/3/3/2.png"
# Its reference orbit takes minutes.
DEEP_FRAME = "/frame.png?re=0.25&im={}e-30&radius=1e-9000&size=8&iterations=1e7"
HTTP2_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + bytes([0, 0, 0, 4, 0, 0, 0, 0, 0])


class Callers:
    """A server with one worker, and requests that stay open until the test ends."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.folder, self.stack = folder, stack

    def start(self, *flags: str) -> Operated:
        self.server = self.stack.enter_context(operating(self.folder, *flags))
        return self.server

    def ask(self, host: int, path: str, header: str = "Accept: */*") -> socket.socket:
        link = self.stack.enter_context(self.server.socket("http", host))
        link.settimeout(20)
        link.sendall(f"GET {path} HTTP/1.1\r\nHost: a\r\n{header}\r\n\r\n".encode())
        return link

    def await_open(self, count: int) -> None:
        wait_until(lambda: self.server.metric("mandel_open_requests ") == count)


@pytest.fixture
def callers(tmp_path: Path) -> Iterator[Callers]:
    with ExitStack() as stack:
        yield Callers(tmp_path, stack)


def status_of(link: socket.socket) -> int:
    reply = http.client.HTTPResponse(link)
    reply.begin()
    reply.read()
    return reply.status


def answered(links: list[socket.socket]) -> int:
    return len(select.select(links, [], [], 0)[0])


@pytest.mark.parametrize(("hosts", "own"), [((2, 3, 4), 5), ((2,), 2)])
def test_a_cheap_tile_passes_slow_ones(callers: Callers, hosts: tuple[int], own: int) -> None:
    callers.start()
    slow = [callers.ask(hosts[i % len(hosts)], endless_path(10**7 - i)) for i in range(24)]
    callers.await_open(24)
    for size in range(1000, 1030):
        assert status_of(callers.ask(own, f"{CHEAP}?iterations={size}")) == 200
    assert answered(slow) == 0


def test_a_tile_in_another_callers_queue_takes_the_turns_of_who_joins_it(callers: Callers) -> None:
    callers.start()
    slow = [callers.ask(2, endless_path(10**7 - i)) for i in range(40)]
    callers.await_open(40)
    wanted = endless_path(3000)
    first = callers.ask(2, wanted)
    wait_until(lambda: callers.server.metric("mandel_cache_misses_total") == 41)
    assert status_of(callers.ask(3, wanted)) == 200
    assert status_of(first) == 200
    assert answered(slow) == 0


def test_a_deep_tile_gets_more_of_the_worker_than_its_callers_frames(callers: Callers) -> None:
    callers.start("--frame-timeout=1h", "--tile-timeout=15s")
    frames = [callers.ask(2, DEEP_FRAME.format(i + 1)) for i in range(300)]
    callers.await_open(300)
    sixteenth = 2**9996
    tile = f"/tiles/10000/{11 * sixteenth}/{4 * sixteenth}.png?size=64"
    assert status_of(callers.ask(2, tile)) == 200
    assert answered(frames) == 0


def test_quick_requests_pass_those_that_are_being_planned(callers: Callers) -> None:
    callers.start()
    index = "7" * 9800
    request = f"GET /tiles/32768/{index}/{index}.png HTTP/1.1\r\nHost: a\r\n".encode()
    links = [callers.ask(2, "/info.json") for _ in range(200)]
    for link in links:
        assert status_of(link) == 200
        link.sendall(request + b"If-None-Match: *\r\n")
    probe = callers.ask(3, "/info.json")
    assert status_of(probe) == 200
    for link in links:
        link.sendall(b"\r\n")
    probe.sendall(b"GET /info.json HTTP/1.1\r\nHost: a\r\n\r\n")
    assert status_of(probe) == 200
    assert answered(links) < 100


@pytest.mark.parametrize("port", ["http", "grpc"])
def test_one_address_cannot_keep_others_from_connecting(callers: Callers, port: str) -> None:
    server = callers.start("--max-connections=8")

    def connects(host: int) -> bool:
        if port == "http":
            return status_of(callers.ask(host, "/info.json")) == 200
        link = callers.stack.enter_context(server.socket(port, host))
        with suppress(ConnectionError):
            link.sendall(HTTP2_PREFACE)
            return link.recv(1) != b""
        return False

    assert [connects(2) for _ in range(9)] == [True] * 8 + [False]
    assert [connects(3) for _ in range(5)] == [True] * 4 + [False]
    assert connects(4)


def test_an_orbit_that_can_never_fit_is_refused_for_good(callers: Callers) -> None:
    server = callers.start("--memory-mb=16")
    callers.ask(2, endless_path() + "&size=1024")
    callers.await_open(1)
    reply = server.get("/frame.png?re=0.25&im=1e-30&radius=1e-80&size=8&iterations=1e7")
    assert (reply.status, b"--memory-mb" in reply.body) == (400, True)


def test_long_coordinates_count_as_memory(callers: Callers) -> None:
    server = callers.start()
    held: list[float] = []

    def is_rendering() -> bool:
        return bool(json.loads(server.get("/info.json").body)["activity"]["renders"] > len(held))

    for digits in [1, 16000]:
        re, im = "-1.25000001" + "0" * digits, "0.00000001" + "0" * digits
        callers.ask(2, f"/frame.png?re={re}&im={im}&radius=1e-11&size=64&iterations=1e7")
        wait_until(is_rendering)
        held.append(server.metric("mandel_memory_bytes") - sum(held))
    assert held[1] - held[0] > 2 * 32000


def test_requests_that_time_out_count_in_the_queue_time(callers: Callers) -> None:
    server = callers.start("--tile-timeout=1s")
    for link in [callers.ask(2, endless_path(10**7 - i)) for i in range(4)]:
        assert status_of(link) == 504
    wait_until(lambda: server.metric('mandel_requests_total{protocol="http",route="tile"') == 4)
    assert server.metric('mandel_queue_seconds_count{route="tile"}') == 4
    # One worker can spare each a quarter of its second at most.
    assert server.metric('mandel_queue_seconds_sum{route="tile"}') > 2.5


@pytest.mark.parametrize("kind", ["forwarded", "token"])
def test_callers_at_one_address_are_told_apart(callers: Callers, kind: str) -> None:
    (callers.folder / "tokens").write_text("1\n2\n")
    flag, header = {
        "forwarded": ("--trusted-proxies=127.0.0.2", "X-Forwarded-For: 192.0.2.{}"),
        "token": (f"--token-file={callers.folder / 'tokens'}", "Authorization: Bearer {}"),
    }[kind]
    callers.start(flag, "--max-queued=64")
    assert status_of(callers.ask(2, CHEAP, header.format(2))) == 200
    # The end of the queue is kept for callers that hold little.
    slow = [callers.ask(2, endless_path(10**7 - i), header.format(1)) for i in range(64)]
    wait_until(lambda: answered(slow) == 8, 10)
    assert status_of(callers.ask(2, f"{CHEAP}?size=64", header.format(2))) == 200
