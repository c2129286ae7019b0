"""What a failed call raises."""


class Error(Exception):
    """Its text is the server's message, and `code` names the gRPC status."""

    code = "UNKNOWN"


class InvalidArgumentError(Error, ValueError):
    """The server, or the client before it, refused the request."""

    code = "INVALID_ARGUMENT"


class NotFoundError(Error, LookupError):
    """A search found no minibrot."""

    code = "NOT_FOUND"


class UnauthenticatedError(Error):
    """The token is missing or wrong."""

    code = "UNAUTHENTICATED"


class UnavailableError(Error, ConnectionError):
    """No server answered, or it stayed unwell through every retry."""

    code = "UNAVAILABLE"


class DeadlineExceededError(Error, TimeoutError):
    """The call's timeout came first, or the server's own did."""

    code = "DEADLINE_EXCEEDED"


class UnimplementedError(Error):
    """The server is too old for the request."""

    code = "UNIMPLEMENTED"


_KINDS = {kind.code: kind for kind in Error.__subclasses__()} | {
    "OUT_OF_RANGE": InvalidArgumentError
}


def from_status(code: str, message: str) -> Error:
    error = _KINDS.get(code, Error)(message)
    error.code = code
    return error


def must(name: str, rule: str, value: object) -> InvalidArgumentError:
    """Words a refusal as the server does."""
    try:
        shown = repr(value)
    except ValueError:
        shown = "a number too long to print"
    return InvalidArgumentError(f"{name} must {rule}; got {shown[:64]}{'...' * (len(shown) > 64)}")
