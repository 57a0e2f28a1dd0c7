"""The keypunch codes: which holes stand for which character.

We punch the 48 characters of the 026 keypunch, with their FORTRAN glyphs. The later 029 kept the
letters and digits but moved several signs, so its code is read as well.
"""

import unicodedata
from collections.abc import Sequence
from string import ascii_uppercase

from cards.card import COLUMNS, ROW_BITS, ROW_NAMES, Card
from cards.errors import InputError

UNKNOWN = "\ufffd"
"""Stands for a column whose holes mean no character."""


def column(punches: str) -> int:
    """The column with holes in the rows named, such as "12-3-8"."""
    return sum(int(ROW_BITS[ROW_NAMES.index(int(row))]) for row in punches.split("-") if row)


_LETTERS = [f"{zone}-{digit}" for zone in (12, 11, 0) for digit in range(1, 10)]
_SHARED = {
    " ": "", "-": "11", ".": "12-3-8", "$": "11-3-8", "*": "11-4-8", ",": "0-3-8",
    **{str(digit): str(digit) for digit in range(10)},
    **dict(zip(ascii_uppercase.replace("S", "/S"), _LETTERS, strict=True)),
}  # fmt: skip
_SIGNS_026 = {"+": "12", "=": "3-8", "'": "4-8", ")": "12-4-8", "(": "0-4-8"}
_SIGNS_029 = {
    "&": "12", ":": "2-8", "#": "3-8", "@": "4-8", "'": "5-8", "=": "6-8", '"': "7-8",
    "¢": "12-2-8", "<": "12-4-8", "(": "12-5-8", "+": "12-6-8", "|": "12-7-8",
    "!": "11-2-8", ")": "11-5-8", ";": "11-6-8", "¬": "11-7-8",
    "%": "0-4-8", "_": "0-5-8", ">": "0-6-8", "?": "0-7-8",
}  # fmt: skip

CODE_026 = {char: column(punches) for char, punches in (_SHARED | _SIGNS_026).items()}
CODE_029 = {char: column(punches) for char, punches in (_SHARED | _SIGNS_029).items()}
READ_026 = {holes: char for char, holes in CODE_026.items()}
READ_029 = {holes: char for char, holes in CODE_029.items()}


def punch_text(text: str) -> Card:
    """A card with `text` punched from column 1 in the 026 code."""
    if len(text) > COLUMNS:
        raise InputError(f"column {COLUMNS + 1}: a card has only {COLUMNS} columns")
    for place, char in enumerate(text, 1):
        if char.upper() not in CODE_026:
            raise InputError(f"column {place}: the keypunch has no {char!r}")
    return Card(tuple(CODE_026[char] for char in text.upper().ljust(COLUMNS)))


def read_text(columns: Sequence[int]) -> str:
    """One character a column. The 029 code is used if any column exists only in that code."""
    later = any(holes in READ_029 and holes not in READ_026 for holes in columns)
    characters = READ_029 if later else READ_026
    return "".join(characters.get(holes, UNKNOWN) for holes in columns)


def punchable(text: str) -> str:
    """The nearest that a keypunch comes to `text`: capitals, no accents, * for anything else."""
    letters = unicodedata.normalize("NFKD", text.upper().replace("_", " "))
    return "".join(
        char if char in CODE_026 else "*" for char in letters if not unicodedata.combining(char)
    )
