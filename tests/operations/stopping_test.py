"""What clients see when a server is told to stop, is killed, or loses its GPU."""

import http.client
import itertools
import signal
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from tests.operations.operated import (
    Operated,
    endless_path,
    endless_tile,
    get,
    operating,
    outcome,
    pb_grpc,
    wait_until,
)
from tests.python.processes import background

CLIENTS = 8
# A tile then takes some tens of milliseconds. No two are alike.
LEAST_ITERATIONS = 2000
ON_HANGING_GPU = [
    "env",
    "CUDA_EMULATOR_HANG_LAUNCH=200",
    "tests/e2e/emulated-server",
    "--devices=cuda",
    "--streams=1",
    "--gpu-memory-mb=64",
]
TINY_ENDLESS_FRAME = "/frame.png?re=-1.25000001&im=1e-8&radius=1e-12&size=8x8&iterations=1e7"


def over_grpc(server: Operated, limits: Iterator[int]) -> list[str]:
    """Asks for tiles until one fails, with no retries."""
    results: list[str] = []
    with server.channel() as channel:
        while not results or results[-1] == "OK":
            tile = endless_tile(next(limits))
            results.append(outcome(partial(pb_grpc.RendererStub(channel).RenderTile, tile))[0])
    return results


def over_http(server: Operated, limits: Iterator[int]) -> list[str]:
    """The connection opens anew after a reply that closes it."""
    results: list[str] = []
    with closing(server.connection()) as connection:
        try:
            while True:
                reply = get(connection, endless_path(next(limits)))
                results.append("OK" if reply.status == 200 else str(reply.status))
        except (OSError, http.client.HTTPException) as error:
            return [*results, type(error).__name__]


@pytest.mark.parametrize("attempt", range(5))
def test_sigterm_under_load_loses_no_accepted_request(tmp_path: Path, attempt: int) -> None:
    limits = itertools.count(LEAST_ITERATIONS)
    with operating(tmp_path) as server, ThreadPoolExecutor(2 * CLIENTS) as pool:
        clients = [pool.submit(ask, server, limits) for ask in [over_grpc, over_http] * CLIENTS]
        wait_until(lambda: server.metric("mandel_cache_misses_total") > 4 * CLIENTS)
        open_requests = server.metric("mandel_open_requests ")
        signalled = time.monotonic()
        server.process.terminate()
        assert server.process.wait(30) == 0
        seconds = time.monotonic() - signalled
        results = Counter(result for client in clients for result in client.result())
    print(f"{open_requests:.0f} open at SIGTERM, exit after {seconds:.2f} s: {dict(results)}")
    assert open_requests >= CLIENTS
    # The server logs each request that it has taken on, however that ends.
    accepted = [line for line in server.log.read_text().splitlines() if " route=tile " in line]
    assert all(" status=OK " in line or " status=200 " in line for line in accepted)
    assert results["OK"] == len(accepted)
    # The one failure of each client came after the server had stopped taking requests.
    assert results["ConnectionRefusedError"] == CLIENTS
    assert results["UNAVAILABLE"] + results["CANCELLED"] == CLIENTS


def test_server_killed_in_mid_frame_leaves_an_error_and_no_file(tmp_path: Path) -> None:
    output = tmp_path / "output"
    output.mkdir()
    view = {"re": "-0.75", "im": "0.1", "radius": "0.1", "size": "16384x16384"}
    with operating(tmp_path) as server, closing(server.connection()) as connection:
        connection.request("GET", "/frame.png?" + "&".join(f"{k}={v}" for k, v in view.items()))
        reply = connection.getresponse()
        flags = [f"--{key}={value}" for key, value in view.items()]
        mandel = ["client/mandel", "--server", server.ports["grpc"], "frame", *flags]
        with background(*mandel, "--wait=1s", "-o", output / "frame.png") as client:
            io = Path(f"/proc/{client.pid}/io")
            wait_until(lambda: int(io.read_text().split()[3]) > 100_000)
            server.process.send_signal(signal.SIGKILL)
            assert client.wait(30) == 1
        assert list(output.iterdir()) == []
        assert reply.status == 200
        with pytest.raises((ConnectionResetError, http.client.IncompleteRead)):
            reply.read()


def test_hung_gpu_fails_the_request_and_both_probes(tmp_path: Path) -> None:
    with operating(tmp_path, program=ON_HANGING_GPU) as server, server.socket("http") as lingerer:
        # Half a request keeps the server draining for long enough to be asked.
        lingerer.sendall(b"GET /")
        reply = server.get(TINY_ENDLESS_FRAME)
        assert reply.status == 503
        assert b"did not end within 30s" in reply.body
        wait_until(lambda: server.admin("/healthz").status == 503)
        assert server.admin("/readyz").status == 503
        assert server.process.wait(30) == 1


def is_still(server: Operated) -> bool:
    before = server.metric("process_cpu_seconds_total")
    time.sleep(1)
    return server.metric("process_cpu_seconds_total") - before < 0.02


def test_sigterm_ends_a_server_whose_gpu_has_only_just_hung(tmp_path: Path) -> None:
    with (
        operating(tmp_path, "--drain-timeout=0", program=ON_HANGING_GPU) as server,
        closing(server.connection()) as connection,
    ):
        connection.request("GET", TINY_ENDLESS_FRAME)
        wait_until(lambda: server.metric("mandel_busy_streams") == 1)
        wait_until(lambda: is_still(server))
        server.process.terminate()
        assert connection.getresponse().status == 503
        assert server.process.wait(10) == 1
        assert "a launch has hung" in server.log.read_text()
