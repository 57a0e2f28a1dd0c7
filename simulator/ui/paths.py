"""File names typed into the screen."""

import os.path
from itertools import count
from pathlib import Path

from cards.errors import InputError


def free_name(stem: str, suffix: str) -> str:
    """A name to offer, that no file has yet."""
    names = (f"{stem}-{number}{suffix}" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def typed_path(text: str, suffix: str = "") -> Path:
    """Dragging a file onto a terminal types its name in quotes. A bare name gets the suffix."""
    name = text.strip().strip("'\"")
    if not name or "\0" in name:
        raise InputError("type the name of a file")
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises on "~nobody")
    return path if path.suffix or not path.name else path.with_name(path.name + suffix)
