"""Tokens and certificates, with other people's clients. security_test.cc has the finer points."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.operations.operated import TOKEN, Identity, operating, outcome, pb, pb_grpc

PATHS = [
    "/tiles/0/0/0.png?",
    "/tiles/0/0/0@2x.png?",
    "/tiles/0/0/0.u32?",
    "/frame.png?re=0&im=0&radius=1&size=8x8&",
    "/minibrot.json?re=0&im=1&radius=1e-9&",
    "/progress.json?",
    "/tiles.json?",
    "/info.json?",
]
FORGERY = '\r\n{"message":"forged"}\n' + TOKEN


def test_nothing_renders_without_the_token_and_the_log_holds_no_clients_text(
    tmp_path: Path,
) -> None:
    with operating(tmp_path, "--log-format=json", secured=True) as server:
        stub = pb_grpc.RendererStub(server.channel())
        view = {"re": "0", "im": "1", "radius": "1e-9"}
        frame = pb.RenderFrameRequest(centre=view, width=8, height=8)
        calls: list[Callable[..., object]] = [
            partial(stub.RenderTile, pb.RenderTileRequest(x="0", y="0")),
            lambda metadata: list(stub.RenderFrame(frame, metadata=metadata)),
            partial(stub.FindMinibrot, pb.FindMinibrotRequest(**view)),
            partial(stub.ReadLocation, pb.ReadLocationRequest(data=b"#re=0&im=1&radius=1")),
            partial(stub.GetServerInfo, pb.GetServerInfoRequest()),
        ]

        def results(token: str) -> set[str | int]:
            bearer = [("authorization", f"Bearer {token}")] if token else []
            return {
                *(server.get(path, token).status for path in PATHS),
                *(server.get(f"{path}token={token}").status for path in PATHS),
                *(outcome(partial(call, metadata=bearer))[0] for call in calls),
            }

        assert results("") == results(TOKEN[:-1]) == {401, "UNAUTHENTICATED"}
        assert server.metric("mandel_compute_seconds_count") == 0
        assert results(TOKEN) == {200, "OK"}

        assert server.get("/" + quote(FORGERY), TOKEN).status == 404
        assert server.get(PATHS[0] + "palette=" + quote(FORGERY), TOKEN).status == 400
        bearer = [("authorization", f"Bearer {TOKEN}")]
        forging = partial(stub.RenderTile, pb.RenderTileRequest(x=FORGERY), metadata=bearer)
        assert outcome(forging)[0] == "INVALID_ARGUMENT"
        server.process.terminate()
        assert server.process.wait(30) == 0

    log = server.log.read_text()
    assert TOKEN[:6] not in log
    assert "forged" not in log
    refusals = sum(json.loads(line).get("status") == "401" for line in log.splitlines())
    assert refusals == 4 * len(PATHS)  # No token and a wrong one, in a header and in the query.


def test_only_a_trusted_client_certificate_is_admitted(tmp_path: Path) -> None:
    trusted, stranger = (Identity.make(tmp_path, name) for name in ("trusted", "stranger"))
    with operating(tmp_path, f"--tls-client-ca={trusted.cert}", secured=True) as server:

        def over_grpc(holder: Identity | None) -> str:
            with server.channel(holder) as channel:
                info = partial(
                    pb_grpc.RendererStub(channel).GetServerInfo, pb.GetServerInfoRequest()
                )
                return outcome(partial(info, metadata=[("authorization", f"Bearer {TOKEN}")]))[0]

        assert over_grpc(trusted) == "OK"
        assert server.get("/info.json", TOKEN, trusted).status == 200
        for holder, alert in [(stranger, "UNKNOWN_CA"), (None, "CERTIFICATE_REQUIRED")]:
            assert over_grpc(holder) == "UNAVAILABLE"
            with pytest.raises(OSError, match=alert):
                server.get("/info.json", TOKEN, holder)
