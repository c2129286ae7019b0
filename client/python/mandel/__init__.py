"""Pictures and samples of the Mandelbrot set and its kin, from a Mandel server.

with mandel.Client("127.0.0.1:50051") as client:
    client.frame("-0.7453", "0.1127", "0.005", palette="ember").save("frame.png")
"""

from mandel._client import AsyncClient, Client
from mandel._credentials import Tls
from mandel._errors import (
    DeadlineExceededError,
    Error,
    InvalidArgumentError,
    NotFoundError,
    UnauthenticatedError,
    UnavailableError,
    UnimplementedError,
)
from mandel._progress import Progress
from mandel._results import Location, Minibrot, Picture, Survey
from mandel._retry import Retry

__all__ = [
    "AsyncClient",
    "Client",
    "DeadlineExceededError",
    "Error",
    "InvalidArgumentError",
    "Location",
    "Minibrot",
    "NotFoundError",
    "Picture",
    "Progress",
    "Retry",
    "Survey",
    "Tls",
    "UnauthenticatedError",
    "UnavailableError",
    "UnimplementedError",
]
