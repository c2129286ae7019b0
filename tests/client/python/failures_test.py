"""The Python client when it is cancelled, and when servers are absent, busy, guarded or old."""

import asyncio
import contextlib
import os
import pickle
import pty
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

import mandel
from mandel.v1 import renderer_pb2 as pb
from tests.client.python.scripted import Answer, fail, reply, scripted
from tests.python.processes import ON_FREE_PORTS, Server, run, serving

SERVER = ("server/mandel-server", "--devices=cpu", "--threads=1", *ON_FREE_PORTS)
QUICK = mandel.Retry(max_attempts=3, initial_backoff=0.001)
TOKEN = "s3cr3t+t0ken="
# Between two bulbs, every sample runs to the limit. Its first rows come soon, and its last never.
ENDLESS: dict[str, Any] = {
    "re": "-1.25",
    "im": "1e-8",
    "radius": "1e-9",
    "iterations": 10**4,
    "size": 32768,
}

TILE = pb.RenderTileResponse(data=b"tile")
HEADER = pb.RenderFrameResponse(
    header=pb.FrameHeader(width=2, height=1, options=pb.Options(format=pb.FORMAT_COUNTS))
)
CHUNK = pb.RenderFrameResponse(chunk=pb.FrameChunk(data=b"\x07\0\0\0"))
INFO = pb.RenderFrameResponse(info=pb.RenderInfo())


def connect(address: str) -> mandel.Client:
    return mandel.Client(address, retry=QUICK)


def wait_until_idle(server: Server) -> None:
    deadline = time.monotonic() + 30
    with mandel.Client(server.grpc) as client:
        while client.info().activity.open_requests:
            assert time.monotonic() < deadline, "the server is still at work"


def test_a_terminal_shows_a_bar_and_ctrl_c_stops_the_server(server: Server) -> None:
    # The program lives on, so only a cancellation can end the server's work.
    program = f"""
import mandel
client = mandel.Client({server.grpc!r})
try:
    client.frame(**{ENDLESS})
except KeyboardInterrupt:
    print("interrupted", flush=True)
    input()
"""
    screen, terminal = pty.openpty()
    pipe = subprocess.PIPE
    with subprocess.Popen(
        ["python", "-c", program], stdin=pipe, stdout=pipe, stderr=terminal
    ) as process:
        os.close(terminal)
        assert os.read(screen, 2) == b"\r["
        process.send_signal(signal.SIGINT)
        assert process.stdout
        assert process.stdout.readline() == b"interrupted\n"
        wait_until_idle(server)
        assert os.read(screen, 10_000).endswith(b" \r")
        process.communicate(b"\n")
    os.close(screen)


def test_cancelling_a_task_stops_the_server(server: Server) -> None:
    async def main() -> None:
        begun = asyncio.Event()
        async with mandel.AsyncClient(server.grpc, progress=lambda _: begun.set()) as client:
            task = asyncio.create_task(client.frame(**ENDLESS))
            await begun.wait()
            assert (await client.info()).activity.open_requests == 1
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
            await asyncio.to_thread(wait_until_idle, server)

    asyncio.run(main())


@pytest.mark.parametrize("timeout", [0.05, 0, -1])
def test_a_timeout_ends_the_call(server: Server, timeout: float) -> None:
    with connect(server.grpc) as client, pytest.raises(TimeoutError) as failure:
        client.frame(**ENDLESS, timeout=timeout)
    copy = pickle.loads(pickle.dumps(failure.value))
    assert (type(copy), str(copy)) == (mandel.DeadlineExceededError, str(failure.value))


def test_gather_does_not_fill_the_server() -> None:
    async def main(address: str) -> list[mandel.Picture]:
        async with mandel.AsyncClient(address, retry=mandel.Retry(max_attempts=1)) as client:
            return await asyncio.gather(*(client.tile(10, x, 500, size=64) for x in range(1000)))

    with serving(*SERVER, "--max-queued=300") as server:
        assert len(asyncio.run(main(server.grpc))) == 1000


def test_calls_go_to_each_live_server_of_a_list(server: Server) -> None:
    with serving(*SERVER) as other, mandel.Client(f"{server.grpc}, {other.grpc}") as client:
        with mandel.Client(other.grpc) as watcher:
            while watcher.info().activity.requests == 0:
                client.tile(0, 0, 0)
        other.process.kill()
        assert len({client.tile(0, 0, 0).data for _ in range(4)}) == 1


def test_the_environment_names_the_server(server: Server, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("MANDEL_SERVER", server.grpc.replace("127.0.0.1", "localhost"))
    with mandel.Client() as client:
        assert client.info().palettes


@pytest.mark.parametrize("address", ["", "http://a:1", "a:0", "a:70000", "a:1,b:2", "::1", "1.2.3"])
def test_a_bad_address_is_refused(address: str) -> None:
    with pytest.raises(mandel.InvalidArgumentError, match="HOST:PORT"):
        mandel.Client(address)


def test_an_absent_server_fails_at_once() -> None:
    patient = mandel.Retry(initial_backoff=3600, max_backoff=3600)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        client = mandel.Client(f"127.0.0.1:{unheard.getsockname()[1]}", retry=patient)
        with pytest.raises(mandel.UnavailableError, match=r"no server answers at .*Start one"):
            client.info()


def test_the_http_port_is_named(server: Server) -> None:
    with pytest.raises(mandel.UnavailableError, match="HTTP port"):
        connect(server.http).info()


@pytest.mark.parametrize(
    "first", [fail("UNAVAILABLE"), fail("CANCELLED"), fail("RESOURCE_EXHAUSTED", pushback="1")]
)
def test_a_passing_failure_is_retried(first: Answer) -> None:
    async def in_asyncio(address: str) -> mandel.Picture:
        async with mandel.AsyncClient(address, retry=QUICK) as client:
            return await client.tile(0, 0, 0)

    with scripted("RenderTile", first, reply(TILE), first, reply(TILE)) as server:
        assert connect(server.address).tile(0, 0, 0).data == b"tile"
        assert asyncio.run(in_asyncio(server.address)).data == b"tile"


@pytest.mark.parametrize(
    ("answer", "attempts"),
    [
        (fail("UNAVAILABLE"), 3),
        (fail("INTERNAL"), 1),
        (fail("RESOURCE_EXHAUSTED"), 1),
        (fail("UNAVAILABLE", pushback="-1"), 1),
        (fail("RESOURCE_EXHAUSTED", pushback="3600000"), 1),
    ],
)
def test_retries_end(answer: Answer, attempts: int) -> None:
    with scripted("RenderTile", *[answer] * 4) as server:
        with pytest.raises(mandel.Error, match=r"^scripted$"):
            connect(server.address).tile(0, 0, 0, timeout=60)
        assert len(server.requests) == attempts


def test_a_broken_frame_starts_again() -> None:
    whole = reply(HEADER, CHUNK, pb.RenderFrameResponse(), CHUNK, INFO)
    with scripted("RenderFrame", fail("UNAVAILABLE", HEADER, CHUNK), whole) as server:
        assert connect(server.address).samples(0, 0, 1).tolist() == [[7, 7]]


@pytest.mark.parametrize(
    "parts",
    [
        [],
        [HEADER, CHUNK, CHUNK],
        [HEADER, CHUNK, INFO],
        [HEADER, CHUNK, CHUNK, CHUNK, INFO],
        [CHUNK, HEADER, CHUNK, INFO],
        [HEADER, CHUNK, INFO, CHUNK],
    ],
)
def test_a_frame_that_is_not_whole_is_an_error(parts: list[pb.RenderFrameResponse]) -> None:
    with scripted("RenderFrame", reply(*parts)) as server, pytest.raises(mandel.Error) as failure:
        connect(server.address).samples(0, 0, 1)
    assert failure.value.code == "DATA_LOSS"


@pytest.mark.parametrize(
    "option", [{"formula": "tricorn"}, {"rotate": 0}, {"iterations": "auto"}, {"iterations": 2**40}]
)
def test_an_option_that_an_old_server_drops_is_named(option: dict[str, Any]) -> None:
    named = f"too old to know the option {next(iter(option))}"
    tiles = scripted("RenderTile", reply(TILE))
    with tiles as server, pytest.raises(mandel.UnimplementedError, match=named):
        connect(server.address).tile(0, 0, 0, **option)
    frames = scripted("RenderFrame", reply(HEADER, CHUNK, CHUNK, INFO))
    with frames as server, pytest.raises(mandel.UnimplementedError, match=named):
        connect(server.address).frame(0, 0, 1, **option)


@pytest.mark.parametrize(
    ("refusal", "named"),
    [
        ('format must be png, png8 or counts; got "4"', "the format samples"),
        ("field 13 of mandel.v1.Options is unknown to this server", "the option power"),
    ],
)
def test_what_an_old_server_refuses_by_number_is_named(refusal: str, named: str) -> None:
    frames = scripted("RenderFrame", fail("INVALID_ARGUMENT", text=refusal))
    with frames as server, pytest.raises(mandel.UnimplementedError, match=named):
        connect(server.address).samples(0, 0, 1, power=3)


def test_an_old_server_searches_only_as_it_can() -> None:
    bulb = reply(pb.FindMinibrotResponse(period=2, bulb=True))
    with scripted("FindMinibrot", bulb, bulb) as server, connect(server.address) as client:
        assert client.find(0, 0, 1).period == 2
        with pytest.raises(mandel.UnimplementedError, match="copies_only"):
            client.find(0, 0, 1, copies_only=True)
        with pytest.raises(mandel.UnimplementedError, match="option power"):
            client.find(0, 0, 1, power=3)
        with pytest.raises(mandel.UnimplementedError, match="surveys"):
            client.survey(0, 0, 1)
        assert len(server.requests) == 2


@pytest.fixture(scope="module")
def keys(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A certificate that is its own authority, its key, and a token."""
    folder = tmp_path_factory.mktemp("keys")
    request = "req -x509 -newkey rsa:2048 -noenc -keyout key -out cert -subj /CN=test -addext"
    run("openssl", *request.split(), "subjectAltName=IP:127.0.0.1,DNS:tiles.example", cwd=folder)
    (folder / "token").write_text(TOKEN + "\n")
    return folder


@contextlib.contextmanager
def guarded(keys: Path, *flags: str) -> Iterator[str]:
    files = [f"--tls-cert={keys}/cert", f"--tls-key={keys}/key", f"--token-file={keys}/token"]
    with serving(*SERVER, *files, *flags) as server:
        yield server.grpc


def test_tls_and_a_token(keys: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    trusting = mandel.Tls(ca_file=keys / "cert")
    with guarded(keys) as address:
        assert mandel.Client(address, tls=trusting, token=(keys / "token").read_text()).info()
        with pytest.raises(mandel.UnauthenticatedError, match="token"):
            mandel.Client(address, tls=trusting, token="wrong").info()
        with pytest.raises(mandel.UnavailableError, match="may need TLS"):
            mandel.Client(address, token=TOKEN).info()
        for tls in (mandel.Tls(), mandel.Tls(keys / "cert", server_name="other.example")):
            with pytest.raises(mandel.UnavailableError, match="trusts"):
                mandel.Client(address, tls=tls, token=TOKEN).info()
        monkeypatch.setenv("SSL_CERT_FILE", str(keys / "cert"))
        assert mandel.Client(address, tls=True, token=TOKEN).info().version


def test_a_client_certificate(keys: Path) -> None:
    async def version(address: str, tls: mandel.Tls) -> str:
        async with mandel.AsyncClient(address, tls=tls, token=TOKEN, retry=QUICK) as client:
            return (await client.info()).version

    holder = mandel.Tls(keys / "cert", keys / "cert", keys / "key", "tiles.example")
    with guarded(keys, f"--tls-client-ca={keys}/cert") as address:
        assert asyncio.run(version(address, holder))
        with pytest.raises(mandel.UnavailableError):
            asyncio.run(version(address, mandel.Tls(keys / "cert")))


def test_bad_credentials_are_refused_before_any_call(keys: Path) -> None:
    for tls, message in (
        (mandel.Tls(keys / "absent"), "ca_file must be a PEM file"),
        (mandel.Tls(keys / "token"), "ca_file must be a PEM file"),
        (mandel.Tls(cert_file=keys / "cert"), "together"),
    ):
        with pytest.raises(mandel.InvalidArgumentError, match=message):
            mandel.Client(tls=tls)
    with pytest.raises(mandel.InvalidArgumentError, match="token must be ASCII"):
        mandel.Client(token="two words")
