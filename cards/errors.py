"""The one error that users are meant to read."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input, told in one line that names the file, card, column or setting at fault."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the near one, or else all of them."""
    names = list(known)
    near = difflib.get_close_matches(word.lower(), names, n=1)
    return f"did you mean {near[0]}?" if near else f"choose from {', '.join(names)}"


def printable(text: str) -> str:
    """Users' text with control codes spelled out, so that no terminal obeys them."""
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() else " " if char in "\xa0\u202f" else ascii(char)[1:-1]
        for char in text
    )
