"""Reading users' files within a limit, and writing them whole or not at all."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from cards.errors import InputError

MEGABYTE = 1_000_000

Progress = Callable[[int, int], None]
"""Told (done, total) as long work goes on."""


def unwatched(done: int, total: int) -> None:
    """The Progress for when nobody is looking."""


def read_bytes(path: Path, limit: int) -> bytes:
    """The contents of an ordinary file of at most `limit` bytes."""
    try:
        if not path.is_file():
            raise InputError(f"{path}: {'not a file' if path.exists() else 'no such file'}")
        if path.stat().st_size > limit:
            raise InputError(f"{path}: larger than the limit of {limit / MEGABYTE:g} MB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def decode(data: bytes, name: object) -> str:
    """UTF-8 text, with or without a byte-order mark, its lines ending in a plain newline."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: not UTF-8 text; save it as UTF-8") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int = MEGABYTE) -> str:
    return decode(read_bytes(path, limit), path)


def check_free(path: Path, force: bool) -> None:
    """Refuse a path that cannot be written. Long work calls this before it starts."""
    if os.path.lexists(path) and not force:
        raise InputError(f"{path} already exists; choose another name or add --force")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not an ordinary file; choose another name")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")


@contextmanager
def new_file(path: Path, force: bool = False) -> Iterator[Path]:
    """A scratch path to write to, which takes the place of `path` only if all goes well."""
    try:
        check_free(path, force)
        with TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
            scratch = Path(folder, path.name)
            yield scratch
            with scratch.open("rb+") as written:  # Or a power cut could leave it empty.
                os.fsync(written.fileno())
            scratch.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error
