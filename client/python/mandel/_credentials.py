"""TLS, and the token."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import grpc

from mandel._errors import InvalidArgumentError, must

File: TypeAlias = str | os.PathLike[str] | None


@dataclass(frozen=True)
class Tls:
    """The files are PEM, and are read when the client is made."""

    ca_file: File = None
    """The authorities to trust. The default is $SSL_CERT_FILE, or else gRPC's list."""
    cert_file: File = None
    """With `key_file`, for a server that asks for a client certificate."""
    key_file: File = None
    server_name: str | None = None
    """The name that the server's certificate must hold, if it is not the address's first host."""


def _read_pem(name: str, path: File) -> bytes | None:
    if not path:
        return None
    refusal = must(name, "be a PEM file that can be read", os.fspath(path))
    try:
        pem = Path(path).read_bytes()
    except OSError as cause:
        raise refusal from cause
    if b"-----BEGIN " not in pem:
        raise refusal
    return pem


def channel_credentials(tls: Tls) -> grpc.ChannelCredentials:
    if bool(tls.cert_file) != bool(tls.key_file):
        raise InvalidArgumentError("a TLS certificate and its key must be given together")
    return grpc.ssl_channel_credentials(
        _read_pem("ca_file", tls.ca_file) or _read_pem("SSL_CERT_FILE", os.getenv("SSL_CERT_FILE")),
        _read_pem("key_file", tls.key_file),
        _read_pem("cert_file", tls.cert_file),
    )


def token_metadata(token: str | None) -> tuple[tuple[str, str], ...]:
    """Ignores the line break that ends a token's file."""
    token = (token or "").strip()
    if not re.fullmatch("[!-~]*", token):
        raise InvalidArgumentError("token must be ASCII, with no space or line break")
    return (("authorization", f"Bearer {token}"),) if token else ()
