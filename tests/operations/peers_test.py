"""The server and the command get on with stock clients, proxies, shells and pipes."""

import json
import os
import signal
import subprocess
from pathlib import Path

import grpc
import pytest

from tests.operations.operated import (
    MANDEL,
    SERVER,
    Operated,
    operating,
    outcome,
    pb,
    pb_grpc,
    wait_until,
)
from tests.python.processes import ON_FREE_PORTS, attempt, run

SERVING, NOT_SERVING = b"\x08\x01", b"\x08\x02"


def exchange(server: Operated, request: str) -> bytes:
    with server.socket("http") as link:
        link.sendall(request.encode())
        return link.makefile("rb").read()


def status_line(server: Operated, line: str, header: str = "Accept: */*") -> str:
    reply = exchange(server, f"{line} HTTP/1.1\r\nHost: a\r\n{header}\r\nConnection: close\r\n\r\n")
    return reply.split()[1].decode()


@pytest.mark.parametrize("compression", [grpc.Compression.Gzip, grpc.Compression.Deflate])
def test_compressed_requests_have_the_same_size_limit(
    tmp_path: Path, compression: grpc.Compression
) -> None:
    with operating(tmp_path) as server, server.channel() as channel:
        stub = pb_grpc.RendererStub(channel)

        def render(x: str) -> bytes:
            request = pb.RenderTileRequest(z=3, x=x, y="2", size=64)
            return bytes(stub.RenderTile(request, compression=compression).data)

        assert render("0" * 9000 + "3") == server.get("/tiles/3/3/2.png?size=64").body
        assert outcome(lambda: render("0" * (2**21 - 20)))[0] == "INVALID_ARGUMENT"
        assert outcome(lambda: render("0" * 2**21))[0] == "RESOURCE_EXHAUSTED"
        assert outcome(lambda: render("0" * 2**27))[0] == "RESOURCE_EXHAUSTED"
        assert server.kernel_figure("VmHWM") < 100 * 1024


def test_a_health_watch_is_never_silent_for_long_and_ends_with_the_server(tmp_path: Path) -> None:
    with operating(tmp_path, "--idle-timeout=1s") as server, server.channel() as channel:
        watch = channel.unary_stream("/grpc.health.v1.Health/Watch")(b"", timeout=15)
        assert [next(watch), next(watch)] == [SERVING, SERVING]
        server.process.terminate()
        assert list(watch)[-1] == NOT_SERVING
        assert watch.code() == grpc.StatusCode.OK
        assert server.process.wait() == 0


def test_health_knows_only_its_own_services(tmp_path: Path) -> None:
    with operating(tmp_path) as server, server.channel() as channel:
        check = channel.unary_unary("/grpc.health.v1.Health/Check")
        assert check(b"\x0a\x12mandel.v1.Renderer") == SERVING
        assert outcome(lambda: check(b"\x0a\x01x"))[0] == "NOT_FOUND"
        assert (
            next(channel.unary_stream("/grpc.health.v1.Health/Watch")(b"\x0a\x01x")) == b"\x08\x03"
        )


def test_a_search_reports_its_progress_and_stops_with_its_caller(tmp_path: Path) -> None:
    with operating(tmp_path) as server, server.channel() as channel:
        request = pb.FindMinibrotRequest(re="0", im="1", radius="1e-30000")
        search = pb_grpc.RendererStub(channel).FollowSearch(request)
        assert next(search).progress.period < next(search).progress.period
        search.cancel()
        wait_until(lambda: server.metric("mandel_open_requests ") == 0)


def test_keep_alive_outlasts_the_timeout_for_a_stalled_client(tmp_path: Path) -> None:
    assert "(default 10m20s" in " ".join(run(SERVER, "--help").split())
    with operating(tmp_path, "--idle-timeout=200ms", "--keep-alive-timeout=1h") as server:
        kept = server.connection()
        for _ in range(2):
            kept.request("GET", "/info.json")
            assert kept.getresponse().read()
            assert exchange(server, "GET / HT") == b""


def test_a_probe_by_options_fails_while_the_server_stops(tmp_path: Path) -> None:
    with operating(tmp_path, "--shutdown-delay=1h") as server:
        server.ports["http"] = server.ports["admin"]
        assert status_line(server, "OPTIONS /readyz") == "204"
        server.process.terminate()
        wait_until(lambda: server.admin("/readyz").status == 503)
        assert status_line(server, "OPTIONS /readyz") == "503"
        assert status_line(server, "OPTIONS /healthz") == "204"


def test_if_match_is_obeyed(tmp_path: Path) -> None:
    with operating(tmp_path) as server:
        tag = server.get("/tiles/0/0/0.png").headers["ETag"]
        for path in ["/tiles/0/0/0.png", "/frame.png?re=0&im=0&radius=1&size=8", "/", "/info.json"]:
            assert status_line(server, f"GET {path}", "If-Match: *") == "200"
            for held in ['"other"', tag]:
                assert status_line(server, f"GET {path}", f"If-Match: {held}") == "412"
        assert status_line(server, "GET /tiles/0/1/0.png", 'If-Match: "other"') == "404"


def test_no_refusal_of_head_has_a_body(tmp_path: Path) -> None:
    with operating(tmp_path) as server:
        for rest, status in [
            ("/ HTTP/1.1\r\n\r\n", b"400"),
            ("/ HTTP/1.1\r\nHost: a\r\nno colon\r\n\r\n", b"400"),
            ("/ HTTP/7\r\n\r\n", b"400"),
            ("/tiles/x/0/0.png HTTP/1.0\r\n\r\n", b"400"),
            ("/" + "a" * 70000, b"414"),
        ]:
            head, _, body = exchange(server, f"HEAD {rest}").partition(b"\r\n\r\n")
            assert (head.split()[1], body) == (status, b"")


def test_tilejson_has_every_required_key(tmp_path: Path) -> None:
    with operating(tmp_path) as server:
        assert {"tilejson", "tiles", "vector_layers"} <= set(
            json.loads(server.get("/tiles.json").body)
        )


@pytest.mark.parametrize("command", [[SERVER, *ON_FREE_PORTS], [MANDEL, "info"]])
def test_too_few_open_files_get_a_message(command: list[str]) -> None:
    result = attempt("sh", "-c", 'ulimit -n 5; exec "$@"', "sh", *command)
    assert (result.returncode, "ulimit -n" in result.stderr) == (1, True)


@pytest.mark.parametrize("output", ["-", "fifo"])
def test_the_timeout_holds_for_a_pipe_that_nobody_reads(tmp_path: Path, output: str) -> None:
    os.mkfifo(tmp_path / "fifo")
    with operating(tmp_path) as server:
        flags = "frame --re 9 --im 0 --radius 1 --size 2048 --format counts --timeout 1s -o"
        command = [str(Path(MANDEL).resolve()), "--server", server.ports["grpc"]]
        command += [*flags.split(), output]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=tmp_path, stdout=pipe, stderr=pipe) as mandel:
            try:
                assert mandel.wait(20) == 1
                assert mandel.stderr
                assert b"timed out" in mandel.stderr.read()
            finally:
                mandel.kill()


def test_a_zoom_says_that_its_server_has_frozen_and_goes_on_when_it_thaws(tmp_path: Path) -> None:
    with operating(tmp_path) as server:
        flags = "zoom --re -1.25000001 --im 1e-8 --radius 1e-11 --frames 20000 --size 16"
        command = [MANDEL, "--server", server.ports["grpc"], *flags.split(), "--iterations", "1e5"]
        command += ["-o", str(tmp_path / "frames")]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as mandel:
            try:
                wait_until(lambda: any((tmp_path / "frames").glob("frame-*")))
                server.process.send_signal(signal.SIGSTOP)
                assert mandel.stderr
                assert any("has stopped answering; trying again" in line for line in mandel.stderr)
                frozen_at = len(list((tmp_path / "frames").glob("frame-*")))
                server.process.send_signal(signal.SIGCONT)
                wait_until((tmp_path / "frames" / f"frame-{frozen_at + 100:06}.png").exists)
            finally:
                mandel.kill()


def test_a_frame_with_auto_is_the_one_that_its_survey_names(tmp_path: Path) -> None:
    view = "re=-0.75&im=1e-4&radius=1e-11&size=32x18"
    with operating(tmp_path) as server, server.channel() as channel:
        survey = json.loads(server.get(f"/survey.json?{view}").body)
        assert 31_416 < survey["iterations"] < 70_000
        auto = server.get(f"/frame.png?{view}&iterations=auto&curve=auto").body
        options = f"iterations={survey['iterations']}&curve={survey['curve']}"
        assert auto == server.get(f"/frame.png?{view}&{options}").body
        assert server.get(f"/frame.png?{view}&iterations=auto&palette=none").status == 400
        assert len(server.get(f"/frame.samples?{view}&iterations=auto").body) == 32 * 18 * 24

        stub = pb_grpc.RendererStub(channel)
        centre = pb.Centre(re="-0.75", im="1e-4", radius="1e-11")
        assert stub.Survey(pb.SurveyRequest(centre=centre)).curve == survey["curve"]
        asked = pb.Options(iterations_auto=True, curve="auto")
        request = pb.RenderFrameRequest(centre=centre, width=32, height=18, options=asked)
        first, *rest = stub.RenderFrame(request)
        assert first.header.options.curve == survey["curve"]
        assert not first.header.options.iterations_auto
        assert b"".join(message.chunk.data for message in rest) == auto
