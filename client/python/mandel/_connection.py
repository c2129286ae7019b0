"""How a client reaches its servers, and what their failures mean. Nothing here waits."""

import json
import re
from types import ModuleType
from typing import Any, Generic

import grpc

from mandel._calls import Call
from mandel._credentials import Tls, channel_credentials, token_metadata
from mandel._errors import Error, UnavailableError, from_status
from mandel._progress import Listener
from mandel._replies import Result
from mandel._retry import Retry, Schedule
from mandel._target import parse_target
from mandel.v1 import renderer_pb2 as pb

_SERVICE = pb.DESCRIPTOR.services_by_name["Renderer"]

_CHANNEL_OPTIONS = {
    # A blocking call reads its own replies, and so starts no thread to hand it each chunk.
    "SingleThreadedUnaryStream": 1,
    # The rest are those of the C++ client, whose connection.cc gives the reasons.
    "grpc.service_config": json.dumps(
        {"loadBalancingConfig": [{"round_robin": {}}], "healthCheckConfig": {"serviceName": ""}}
    ),
    "grpc.service_config_disable_resolution": 1,
    "grpc.use_local_subchannel_pool": 1,
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 1000,
    "grpc.min_reconnect_backoff_ms": 8000,
    "grpc.dns_min_time_between_resolutions_ms": 500,
    "grpc.keepalive_time_ms": 7000,
    "grpc.http2.ping_timeout_ms": 20_000,
    "grpc.http2.max_pings_without_data": 0,
}

# Only gRPC's message tells an absent server from one that reports itself unhealthy.
_NO_SERVER = re.compile(r"(?!.*backend unhealthy).*(all backends|all addresses|resol[uv])", re.S)


class Connection:
    """Thread-safe."""

    def __init__(self, address: str, token: str | None, tls: Tls | None, retry: Retry) -> None:
        target = parse_target(address)
        self._address = address
        self._uri = target.uri
        self._credentials = tls and channel_credentials(tls)
        self._options = _CHANNEL_OPTIONS | {
            "grpc.default_authority": (tls and tls.server_name) or target.authority,
            "grpc.enable_http_proxy": int(not target.loopback),
        }
        self.metadata = token_metadata(token)
        self.retry = retry
        self.answered = False  # Whether any server ever has.

    def open(self, api: ModuleType) -> Any:  # noqa: ANN401
        """Makes a channel of `grpc` or of `grpc.aio`. It connects on its first call."""
        options = list(self._options.items())
        if self._credentials:
            return api.secure_channel(self._uri, self._credentials, options)
        return api.insecure_channel(self._uri, options)

    def _no_server(self, cause: str) -> Error:
        advice = "Start one with `mandel-server`, or give its address"
        if "http1" in cause:
            advice = "That is an HTTP port, and the gRPC port is 50051 by default"
        elif re.search("andshake|ocket closed|reset by peer|verification", cause):
            # Something took the connection, and then dropped it.
            advice = (
                "Check that it speaks TLS, and that each side trusts the other's certificate"
                if self._credentials
                else "It may need TLS (tls=True), or have too many connections"
            )
        return UnavailableError(f"no server answers at {self._address!r}. {advice}. ({cause})")

    def judge(self, failure: grpc.RpcError) -> tuple[Error, float | None]:
        """Returns the error, and any pushback in seconds. A negative one forbids a retry."""
        code, message = failure.code().name, failure.details() or ""
        if code == "UNAVAILABLE" and not self.answered and _NO_SERVER.match(message):
            return self._no_server(message), -1
        if code == "UNAVAILABLE" and re.search("ping timeout|keepalive", message):
            return UnavailableError(f"the server at {self._address!r} has stopped answering"), None
        # A caller who cancels gets an exception of Python's instead.
        if code == "CANCELLED":
            cause = "it is shutting down, or the reply was read too slowly"
            return UnavailableError(f"the server dropped the call: {cause}"), None
        self.answered |= code != "DEADLINE_EXCEEDED"
        trailers: list[Any] = list(failure.trailing_metadata() or ())
        pushback = dict(trailers).get("grpc-retry-pushback-ms")
        if pushback is not None:
            pushback = int(pushback) / 1000 if pushback.isdecimal() else -1
        return from_status(code, message), pushback


class Attempts(Generic[Result]):
    """Takes one call through its retries."""

    def __init__(self, connection: Connection, call: Call[Result], listener: Listener) -> None:
        self._connection = connection
        self._call = call
        self._listener = listener
        self._schedule = Schedule(connection.retry, call.timeout)

    def start(self, channel: Any) -> Any:  # noqa: ANN401
        """Returns the replies. On the wire, a unary call is just a stream of one."""
        method = _SERVICE.methods_by_name[self._call.method]
        send = channel.unary_stream(
            f"/{_SERVICE.full_name}/{method.name}",
            type(self._call.request).SerializeToString,
            getattr(pb, method.output_type.name).FromString,
        )
        self._reader = self._call.new_reader()
        timeout = self._schedule.seconds_left()
        return send(self._call.request, timeout=timeout, metadata=self._connection.metadata)

    def read(self, message: object) -> None:
        self._connection.answered = True
        if progress := self._reader.read(message):
            self._listener(progress)

    def result(self) -> Result:
        return self._reader.result()

    def pause_after(self, failure: grpc.RpcError) -> float:
        """Returns the seconds until the next attempt, or raises the call's error."""
        error, pushback = self._connection.judge(failure)
        pause = self._schedule.pause_after(error, pushback)
        if pause is None:
            self._call = self._call.instead(error)
        return pause or 0
