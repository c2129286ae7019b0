"""Turns Python's numbers into the decimal text that the server reads exactly."""

import decimal
import math
import numbers
import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from typing import SupportsFloat, TypeAlias

from mandel._errors import must

# Text, or an int, float, Decimal, Fraction or NumPy scalar.
Number: TypeAlias = str | SupportsFloat

# A frame's 2^18 samples a side and its stretch of 1e9 use up 15 of these.
_SPARE_DIGITS = 60
# The server takes 400,000 characters.
_MOST_DIGITS = 399_980


def _divide(ratio: numbers.Rational, digits: int | None = None) -> Decimal | None:
    """Rounds to `digits`. Without them, it gives None if the decimal never ends."""
    # Unlike str(), Decimal takes an int of any length.
    top, bottom = int(ratio.numerator), int(ratio.denominator)
    enough = top.bit_length() + bottom.bit_length()
    context = decimal.Context(digits or enough, decimal.ROUND_HALF_EVEN, traps=[], flags=[])
    quotient = context.divide(Decimal(top), Decimal(bottom))
    return None if context.flags[decimal.Inexact] and not digits else quotient


def _is_endless(value: object) -> bool:
    return isinstance(value, numbers.Rational) and _divide(value) is None


def text(name: str, value: object) -> str:
    """Loses no digit. A float means the decimal that it prints as."""
    if isinstance(value, bool) or not isinstance(value, str | Decimal | numbers.Real):
        raise must(name, "be a real number, or text", value)
    if not isinstance(value, numbers.Rational):
        return str(value)
    if (exact := _divide(value)) is None:
        raise must(name, "have a decimal form that ends", value)
    return str(exact)


def parse(value: object) -> Decimal | None:
    """Gives None for anything but a finite number, or text that holds one."""
    try:
        typed = unicodedata.normalize("NFKC", text("", value)).replace("\N{MINUS SIGN}", "-")
        number = Decimal(typed)
    except (ValueError, ArithmeticError):
        return None
    return number if number.is_finite() else None


def whole(name: str, value: object, bits: int) -> int:
    """Takes 1e6, "1e6" and "1,000,000" too."""
    is_grouped = isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", value.strip())
    number = parse(str(value).replace(",", "") if is_grouped else value)
    if number is None or not 0 <= number < 2**bits or number != int(number):
        raise must(name, f"be a whole number, at least 0 and below 2^{bits}", value)
    return int(number)


def real(name: str, value: object) -> float:
    number = parse(coordinates({name: value})[name])
    if number is None:
        raise must(name, "be a finite number", value)
    return float(number)


def _places(value: object) -> int:
    """The value is a multiple of some unit no smaller than 10^-places."""
    if isinstance(value, numbers.Rational):
        return math.ceil(math.log10(value.denominator))
    return max(0, -int((parse(value) or Decimal()).as_tuple().exponent))


def coordinates(view: Mapping[str, object], aspect: float = 1) -> dict[str, str]:
    """The text of a view's numbers. One such as 1/3 is rounded far below the view's pixels.

    A radius, or the gap between two bounds, is at least the product of two of the numbers' units.
    An exponential map then shrinks by e^(2 pi), or under 3 digits, for each `aspect` of height.
    """
    digits = _SPARE_DIGITS + 2 * max(map(_places, view.values())) + math.ceil(3 * aspect)
    return {
        name: str(_divide(value, min(digits, _MOST_DIGITS)))
        if isinstance(value, numbers.Rational) and _is_endless(value)
        else text(name, value)
        for name, value in view.items()
    }


def index(name: str, value: object) -> str:
    """A tile's column or row. The server checks it."""
    return text(name, value).removesuffix(".0")
