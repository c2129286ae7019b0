"""Keywords to and from the proto's fields. The proto is the only list of options."""

import difflib
import numbers
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from mandel import _numbers
from mandel._errors import InvalidArgumentError, must
from mandel.v1 import renderer_pb2 as pb

# A field X may have the twins X64 and X_auto. To users, they are all X.
_TWIN = re.compile("(64|_auto)$")
_NARROW_MAX = 2**32 - 1


def choices(field: Any) -> dict[str, int]:  # noqa: ANN401
    """An enum's values by the names that users give: FORMULA_BURNING_SHIP is "burning-ship"."""
    unspecified, *values = field.enum_type.values
    prefix = unspecified.name.removesuffix("UNSPECIFIED")
    return {v.name.removeprefix(prefix).lower().replace("_", "-"): v.number for v in values}


def _joined(name: str, value: object, separator: str = ",") -> str:
    """Joins a list or a matrix's entries with commas, and each knot of a curve with a colon."""
    if isinstance(value, numbers.Complex) and not isinstance(value, numbers.Real):
        value = (value.real, value.imag)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        return separator.join(
            _joined(name, item, ":" if name == "curve" else ",") for item in value
        )
    return _numbers.text(name, value)


def switch(name: str, value: object) -> bool:
    if not isinstance(value, int | np.bool_) or value not in (0, 1):
        raise must(name, "be True or False", value)
    return bool(value)


def _fields(message: Message, name: str, value: object) -> dict[str, object]:
    """The field and the twins that hold one keyword's value."""
    known = message.DESCRIPTOR.fields_by_name
    field = known[name]
    word = re.sub("[_ ]", "-", value.strip().lower()) if isinstance(value, str) else ""
    if word == "auto" and f"{name}_auto" in known:
        return {f"{name}_auto": True}
    match field.type:
        case FieldDescriptor.TYPE_UINT32:
            number = _numbers.whole(name, value, 64 if f"{name}64" in known else 32)
            return {name: _NARROW_MAX, f"{name}64": number} if number >> 32 else {name: number}
        case FieldDescriptor.TYPE_DOUBLE:
            return {name: _numbers.real(name, value)}
        case FieldDescriptor.TYPE_BOOL:
            return {name: switch(name, value)}
        case FieldDescriptor.TYPE_ENUM:
            if word not in choices(field):
                raise must(name, "be one of " + ", ".join(choices(field)), value)
            return {name: choices(field)[word]}
    return {name: _joined(name, value)}


def fill(message: Message, keywords: Mapping[str, object]) -> None:
    """Sets the fields that the keywords name. None leaves a field unset."""
    names = [name for name in message.DESCRIPTOR.fields_by_name if not _TWIN.search(name)]
    for name, value in keywords.items():
        if name not in names:
            close = difflib.get_close_matches(name, names, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"There are {', '.join(names)}"
            raise InvalidArgumentError(f"there is no option {name!r}. {hint}")
        if value is not None:
            for field, held in _fields(message, name, value).items():
                setattr(message, field, held)


def options(keywords: Mapping[str, object]) -> pb.Options:
    message = pb.Options()
    fill(message, keywords)
    return message


def keywords(message: Message) -> dict[str, Any]:
    """The reverse of `fill`, for a reply. A choice that is newer than this package is a number."""
    found = {}
    # A twin comes later than its field, and so replaces it.
    for field, value in message.ListFields():
        names = {n: name for name, n in choices(field).items()} if field.enum_type else {}
        found[field.name.removesuffix("64")] = names.get(value, value) if names else value
    return found
