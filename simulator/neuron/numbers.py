"""Numbers as they are on paper: 0.1 is one tenth, and three thirds make exactly 1."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

from cards.errors import InputError

Vector = tuple[Fraction, ...]

LARGEST = 10**15
"""Far enough below the range of a float that no sum, after any training, is too big to print."""
FINEST = 10**60
"""The largest denominator of one number. Many numbers together may need its cube."""

_NUMBER = re.compile(r"[+-]?(\d+/\d+|(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?)", re.ASCII | re.IGNORECASE)
_ONE_CHARACTER_FRACTION = re.compile(r"[+-]?[¼-¾⅐-⅞]")


def parse(text: str) -> Fraction:
    """The exact value of 2, -0.5, 1e-3, 1/3 or ⅓."""
    word = text.strip().replace("−", "-")
    if _ONE_CHARACTER_FRACTION.fullmatch(word):
        word = unicodedata.normalize("NFKC", word).replace("⁄", "/")
    shown = repr(text if len(text) < 30 else text[:27] + "...")
    if len(word) > 150 or not _NUMBER.fullmatch(word):
        hint = "; write decimals with a point" if _NUMBER.fullmatch(word.replace(",", ".")) else ""
        raise InputError(f"{shown} is not a number{hint}")
    try:
        value = Fraction(word if "/" in word else Decimal(word))  # Decimal reads it sooner.
    except ZeroDivisionError:
        raise InputError(f"{shown} is not a number: it divides by zero") from None
    if abs(value.numerator) > LARGEST * value.denominator:
        raise InputError(f"{shown} is too large and could overflow the sums; the limit is 1e15")
    if value.denominator > FINEST:
        raise InputError(f"{shown} is too fine; the limit is 60 decimal places")
    return value


def common_denominator(values: Iterable[Fraction]) -> int:
    common = 1
    for denominator in {value.denominator for value in values}:
        common = math.lcm(common, denominator)
        if common > FINEST**3:
            raise InputError("too many different denominators; write the fractions as decimals")
    return common


def scaled(values: Iterable[Fraction], scale: int) -> list[int]:
    """The values times a common denominator. Whole numbers add up far faster than fractions."""
    return [value.numerator * (scale // value.denominator) for value in values]


def written(value: Fraction) -> str:
    """For people: 0.47, 1/3 or 45000. A number too long to give exactly starts with ~."""
    if value.denominator == 1 and abs(value.numerator) < 10**9:
        return str(value.numerator)
    for digits in (6, 9):
        decimal = f"{float(value):.{digits}g}"
        if Fraction(decimal) == value:
            return decimal
    if value.denominator < 1000 and abs(value.numerator) < 10**4:
        return str(value)
    return f"~{float(value):.6g}"


def listed(values: Sequence[Fraction]) -> str:
    return ", ".join(map(written, values))
