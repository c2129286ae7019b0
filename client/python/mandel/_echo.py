"""The first release of the server drops options that it does not know, and renders without them."""

from mandel import _options
from mandel._errors import Error, InvalidArgumentError, UnimplementedError
from mandel.v1 import renderer_pb2 as pb


def too_old(subject: str) -> UnimplementedError:
    return UnimplementedError(f"the server is too old to know {subject}. Upgrade it")


def check(
    asked: pb.Options, echoed: pb.Options, first: int = pb.Options.ANTIALIAS_FIELD_NUMBER + 1
) -> None:
    """Raises if the reply lacks an option whose number is `first` or more."""
    kept = {field.number for field, _ in echoed.ListFields()}
    for field, _ in asked.ListFields():
        if field.number >= first and field.number not in kept:
            raise too_old(f"the option {field.name}")


def explain(asked: pb.Options, error: Error) -> Error:
    """An older server refuses a newer option or choice by its number. This names it instead."""
    message = str(error) if isinstance(error, InvalidArgumentError) else ""
    for field, value in asked.ListFields():
        if message.startswith(f"field {field.number} of {asked.DESCRIPTOR.full_name} is unknown"):
            return too_old(f"the option {field.name}")
        is_its_choice = field.enum_type and message.startswith(f"{field.name} must")
        if is_its_choice and message.endswith(f'got "{value}"'):
            return too_old(f"the {field.name} {_options.keywords(asked)[field.name]}")
    return error
