"""A server that answers as a test tells it to."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
from google.protobuf.message import Message

Answer = Callable[[grpc.ServicerContext], Iterable[Message]]


def reply(*messages: Message) -> Answer:
    return lambda _: messages


def fail(code: str, *first: Message, text: str = "scripted", pushback: str = "") -> Answer:
    def answer(context: grpc.ServicerContext) -> Iterator[Message]:
        yield from first
        if pushback:
            context.set_trailing_metadata([("grpc-retry-pushback-ms", pushback)])
        context.abort(grpc.StatusCode[code], text)

    return answer


class Scripted:
    def __init__(self, answers: Iterable[Answer]) -> None:
        self._answers = iter(answers)
        self.address = ""
        self.requests: list[bytes] = []

    def answer(self, request: bytes, context: grpc.ServicerContext) -> Iterator[bytes]:
        self.requests.append(request)
        return (message.SerializeToString() for message in next(self._answers)(context))


@contextmanager
def scripted(method: str, *answers: Answer) -> Iterator[Scripted]:
    """Gives each call of `method` the next answer. It has no other method."""
    script = Scripted(answers)
    handlers = {method: grpc.unary_stream_rpc_method_handler(script.answer)}
    service = grpc.method_handlers_generic_handler("mandel.v1.Renderer", handlers)
    server = grpc.server(ThreadPoolExecutor(2), [service])
    script.address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    server.start()
    try:
        yield script
    finally:
        server.stop(None).wait()
