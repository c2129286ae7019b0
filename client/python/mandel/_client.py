"""The two clients, which differ only in how they wait."""

import asyncio
import functools
import inspect
import os
import time
from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, TypeVar

import grpc

from mandel import _calls
from mandel._calls import Call
from mandel._connection import Attempts, Connection
from mandel._credentials import Tls
from mandel._progress import Listener, listening
from mandel._replies import Result
from mandel._retry import Retry

_Arguments = ParamSpec("_Arguments")
_Method = TypeVar("_Method", bound=Callable[..., object])

# Further calls wait in the client, so that `gather` on a whole pyramid does not fill the server.
_MAX_IN_FLIGHT = 256


def _like(describe: Callable[..., object]) -> Callable[[_Method], _Method]:
    """Gives a method the name, text and arguments of a function of `_calls`, for help()."""

    def decorate(method: _Method) -> _Method:
        arguments = inspect.signature(describe).parameters.values()
        self = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
        functools.update_wrapper(method, describe)
        vars(method)["__signature__"] = inspect.Signature([self, *arguments])
        return method

    return decorate


def _blocking(
    describe: Callable[_Arguments, Call[Result]],
) -> Callable[Concatenate["Client", _Arguments], Result]:
    @_like(describe)
    def method(self: "Client", /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Result:
        return self._make(describe(*args, **kwargs))

    return method


def _awaitable(
    describe: Callable[_Arguments, Call[Result]],
) -> Callable[Concatenate["AsyncClient", _Arguments], Coroutine[Any, Any, Result]]:
    @_like(describe)
    async def method(
        self: "AsyncClient", /, *args: _Arguments.args, **kwargs: _Arguments.kwargs
    ) -> Result:
        return await self._make(describe(*args, **kwargs))

    return method


class _Base:
    def __init__(
        self,
        address: str | None = None,
        *,
        token: str | None = None,
        tls: Tls | bool = False,
        retry: Retry = Retry(),  # noqa: B008
        progress: Listener | bool | None = None,
    ) -> None:
        """It connects on its first call.

        `address` is one HOST:PORT or a list of IP:PORT with commas between, and by default
        $MANDEL_SERVER or 127.0.0.1:50051. A long call shows a bar in a terminal or a notebook,
        unless `progress` is False, or a function to hear the news instead.
        """
        if address is None:
            address = os.getenv("MANDEL_SERVER") or "127.0.0.1:50051"
        self._connection = Connection(address, token, Tls() if tls is True else tls or None, retry)
        self._progress = progress


class Client(_Base):
    """Calls a Mandel server, and blocks. It is thread-safe. Ctrl-C stops the server's work too."""

    tile = _blocking(_calls.tile)
    frame = _blocking(_calls.frame)
    samples = _blocking(_calls.samples)
    find = _blocking(_calls.find)
    survey = _blocking(_calls.survey)
    read_location = _blocking(_calls.read_location)
    info = _blocking(_calls.info)

    @functools.cached_property
    def _channel(self) -> grpc.Channel:
        channel: grpc.Channel = self._connection.open(grpc)
        return channel

    def _make(self, call: Call[Result]) -> Result:
        with listening(self._progress) as listener:
            attempts = Attempts(self._connection, call, listener)
            while True:
                replies = attempts.start(self._channel)
                try:
                    for message in replies:
                        attempts.read(message)
                    return attempts.result()
                except grpc.RpcError as error:
                    failure = error
                finally:
                    replies.cancel()
                time.sleep(attempts.pause_after(failure))

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncClient(_Base):
    """The same for asyncio, in one loop at a time. Cancelling a task stops the server's work."""

    tile = _awaitable(_calls.tile)
    frame = _awaitable(_calls.frame)
    samples = _awaitable(_calls.samples)
    find = _awaitable(_calls.find)
    survey = _awaitable(_calls.survey)
    read_location = _awaitable(_calls.read_location)
    info = _awaitable(_calls.info)

    _loop: asyncio.AbstractEventLoop | None = None

    def _join_loop(self) -> None:
        """A channel belongs to one loop, and each `asyncio.run` has a new one."""
        if self._loop is not asyncio.get_running_loop():
            self._loop = asyncio.get_running_loop()
            self._channel = self._connection.open(grpc.aio)
            self._turns = asyncio.Semaphore(_MAX_IN_FLIGHT)

    async def _make(self, call: Call[Result]) -> Result:
        self._join_loop()
        async with self._turns:
            with listening(self._progress) as listener:
                attempts = Attempts(self._connection, call, listener)
                while True:
                    replies = attempts.start(self._channel)
                    try:
                        async for message in replies:
                            attempts.read(message)
                        return attempts.result()
                    except grpc.RpcError as error:
                        failure = error
                    finally:
                        replies.cancel()
                    await asyncio.sleep(attempts.pause_after(failure))

    async def close(self) -> None:
        self._join_loop()
        await self._channel.close()

    async def __aenter__(self) -> "AsyncClient":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
