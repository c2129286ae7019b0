"""A real server as an operator sees it, and stock clients for both of its protocols."""

import http.client
import os
import socket
import ssl
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import grpc

from tests.python.processes import ON_FREE_PORTS, run

sys.path.append("proto")
pb, pb_grpc = grpc.protos_and_services("mandel/v1/renderer.proto")

# To try another install, pass --test_env=PROGRAMS=PREFIX/bin.
SERVER = os.environ.get("PROGRAMS", "server") + "/mandel-server"
MANDEL = os.environ.get("PROGRAMS", "client") + "/mandel"
ON_CPU = (SERVER, "--devices=cpu")
TOKEN = "s3cr3t+t0ken="
# Every sample of this tile runs to the iteration limit.
ENDLESS_Z, ENDLESS_X, ENDLESS_Y = 30, 3 * 2**27 - 3, 2**29 - 3


def endless_tile(iterations: int = 10**7) -> object:
    options = {"iterations": iterations}
    return pb.RenderTileRequest(z=ENDLESS_Z, x=str(ENDLESS_X), y=str(ENDLESS_Y), options=options)


def endless_path(iterations: int = 10**7) -> str:
    return f"/tiles/{ENDLESS_Z}/{ENDLESS_X}/{ENDLESS_Y}.png?iterations={iterations}"


def wait_until(condition: Callable[[], object], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the state never came"
        time.sleep(0.05)


@dataclass
class Identity:
    """A certificate for 127.0.0.1 that is its own authority."""

    cert: Path
    key: Path

    @staticmethod
    def make(folder: Path, name: str) -> "Identity":
        made = Identity(folder / f"{name}.crt", folder / f"{name}.key")
        request = "openssl req -x509 -newkey rsa:2048 -noenc -addext subjectAltName=IP:127.0.0.1"
        run(*request.split(), "-subj", f"/CN={name}", "-out", made.cert, "-keyout", made.key)
        return made


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes


def get(connection: http.client.HTTPConnection, path: str, token: str = "") -> Reply:
    connection.request("GET", path, headers={"Authorization": f"Bearer {token}"} if token else {})
    reply = connection.getresponse()
    return Reply(reply.status, reply.headers, reply.read())


@dataclass
class Operated:
    process: subprocess.Popen[str]
    ports: dict[str, str]
    log: Path
    identity: Identity | None

    def connection(self, holder: Identity | None = None) -> http.client.HTTPConnection:
        if not self.identity:
            return http.client.HTTPConnection(self.ports["http"], timeout=60)
        context = ssl.create_default_context(cafile=self.identity.cert)
        if holder:
            context.load_cert_chain(holder.cert, holder.key)
        return http.client.HTTPSConnection(self.ports["http"], timeout=60, context=context)

    def get(self, path: str, token: str = "", holder: Identity | None = None) -> Reply:
        with closing(self.connection(holder)) as connection:
            return get(connection, path, token)

    def channel(self, holder: Identity | None = None) -> grpc.Channel:
        """Each has a connection of its own."""
        options = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
        target = "ipv4:" + self.ports["grpc"]
        if not self.identity:
            return grpc.insecure_channel(target, options)
        files = [self.identity.cert, *([holder.key, holder.cert] if holder else [])]
        credentials = grpc.ssl_channel_credentials(*(file.read_bytes() for file in files))
        return grpc.secure_channel(target, credentials, options)

    def socket(self, port: str, host: int = 1) -> socket.socket:
        """It calls from 127.0.0.`host`."""
        address = ("127.0.0.1", int(self.ports[port].split(":")[1]))
        return socket.create_connection(address, 60, (f"127.0.0.{host}", 0))

    def admin(self, path: str) -> Reply:
        with closing(http.client.HTTPConnection(self.ports["admin"], timeout=60)) as connection:
            return get(connection, path)

    def metrics(self) -> str:
        return self.admin("/metrics").body.decode()

    def metric(self, name: str) -> float:
        """The sum of the series whose names, with their labels, begin so."""
        lines = [line for line in self.metrics().splitlines() if line.startswith(name)]
        return sum(float(line.split()[-1]) for line in lines)

    def kernel_figure(self, name: str) -> int:
        """A line of /proc/PID/status, such as VmRSS (in KiB) or Threads."""
        words = Path(f"/proc/{self.process.pid}/status").read_text().split()
        return int(words[words.index(f"{name}:") + 1])

    def open_files(self) -> int:
        return len(list(Path(f"/proc/{self.process.pid}/fd").iterdir()))


@contextmanager
def operating(
    folder: Path, *flags: str, secured: bool = False, program: Sequence[str] = ON_CPU
) -> Iterator[Operated]:
    """Runs a server with one worker. If `secured`, it needs TLS and TOKEN."""
    command = [*program, "--threads=1", *ON_FREE_PORTS, *flags]
    command.append("--admin-listen=127.0.0.1:0")
    identity = Identity.make(folder, "server") if secured else None
    if identity:
        (folder / "token").write_text(TOKEN + "\n")
        command += [f"--tls-cert={identity.cert}", f"--tls-key={identity.key}"]
        command.append(f"--token-file={folder / 'token'}")
    log = folder / "server.log"
    with (
        log.open("w") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        try:
            assert process.stdout
            fields = process.stdout.readline().split()[1:]
            assert fields, log.read_text()
            yield Operated(process, dict(field.split("=") for field in fields), log, identity)
        finally:
            process.kill()


def outcome(call: Callable[[], object]) -> tuple[str, str]:
    """The name of a gRPC call's status, and its message."""
    try:
        call()
    except grpc.RpcError as error:
        return error.code().name, error.details()
    return "OK", ""
