"""The recording file: JSON, one object a line. docs/recordings.md describes it in full.

A file holds one or more parts, one for each machine that was built. A part is a header, that
machine's own lines, and an end line. What the lines mean is left to a module for each kind of
machine, which has:

    Setup      a msgspec Struct: everything needed to build the machine
    Line       a union of Structs, tagged by their "line" field, most with a `number`
    recompute  (setup, lines) -> (the same lines, computed afresh; something for a screen to show)
"""

import importlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec
from msgspec import Struct

from cards.errors import InputError
from cards.files import MEGABYTE, new_file, read_bytes

FORMAT = "mark1-perceptron recording"
VERSION = 1
LARGEST = 500 * MEGABYTE

_UNREADABLE = msgspec.MsgspecError, ValueError, RecursionError
_MODULES = {"mark1": "mark1", "704": "ibm704", "neuron": "neuron"}


class _Stamp(Struct):
    """What every version's header begins with."""

    format: str
    version: int


class _Header(_Stamp, forbid_unknown_fields=True):
    machine: str
    part: int
    parts: int
    setup: Any


class End(Struct, tag="end", tag_field="line", forbid_unknown_fields=True):
    lines: int
    """How many lines stand between the header and this one."""


@dataclass
class Part:
    machine: str
    setup: Struct
    lines: list[Any] = field(default_factory=list)
    end: End | None = None


def module_for(machine: str) -> ModuleType:
    return importlib.import_module(f"simulator.replay.{_MODULES[machine]}")


def write(path: Path, parts: Sequence[Part], force: bool = False) -> None:
    encoder = msgspec.json.Encoder()
    with new_file(path, force) as scratch, scratch.open("wb") as file:
        for number, part in enumerate(parts, 1):
            header = _Header(FORMAT, VERSION, part.machine, number, len(parts), part.setup)
            try:
                file.write(encoder.encode_lines([header, *part.lines, End(len(part.lines))]))
            except UnicodeEncodeError as error:
                raise InputError(f"{path}: the name {error.object!r} is not UTF-8") from error


def read(path: Path) -> tuple[list[Part], bool]:
    """The parts, and whether the file is complete. A last line that was cut off is dropped."""
    data = read_bytes(path, LARGEST).removeprefix(b"\xef\xbb\xbf")
    lines = data.rstrip(b"\0 \t\r\n").splitlines()
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    parts: list[Part] = []
    promised = 1
    for number, line in numbered:
        if 0 < len(parts) < promised and number == len(lines) and _is_cut(line):
            return parts, False
        header = _read_header(line, f"{path}, line {number}")
        if not header.parts >= header.part == len(parts) + 1:
            raise InputError(f"{path}, line {number}: part {len(parts) + 1} should begin here")
        promised = header.parts
        parts.append(_read_part(header, numbered, path, len(lines)))
    if not parts:
        raise InputError(f"{path}: the file is empty, not a recording")
    return parts, parts[-1].end is not None and len(parts) >= promised


def _is_cut(line: bytes) -> bool:
    """Whether it is the beginning of a line, as a power cut leaves one."""
    try:
        msgspec.json.decode(line)
    except _UNREADABLE:
        return line.startswith(b"{")
    return False


def _read_header(line: bytes, where: str) -> _Header:
    try:
        stamp = msgspec.json.decode(line, type=_Stamp)
    except _UNREADABLE as error:
        if FORMAT.encode() in line[:100]:
            raise InputError(f"{where}: the recording's header is incomplete or damaged") from error
        raise InputError(f"{where}: not the header of a recording") from error
    if stamp.format != FORMAT or stamp.version < 1:
        raise InputError(f"{where}: not the header of a recording")
    if stamp.version > VERSION:
        raise InputError(
            f"{where}: format version {stamp.version} is newer than this program, "
            f"which reads version {VERSION}; upgrade mark1-perceptron"
        )
    try:
        header = msgspec.json.decode(line, type=_Header)
        if header.machine not in _MODULES:
            raise InputError(f"no machine {header.machine!r}")
        header.setup = msgspec.convert(header.setup, module_for(header.machine).Setup)
    except _UNREADABLE as error:
        raise InputError(f"{where}: the header is damaged: {error}") from error
    return header


def _read_part(
    header: _Header, numbered: Iterator[tuple[int, bytes]], path: Path, last: int
) -> Part:
    part = Part(header.machine, header.setup)
    decode = msgspec.json.Decoder(module_for(header.machine).Line | End).decode
    for number, line in numbered:
        try:
            record = decode(line)
        except _UNREADABLE as error:
            if number == last and _is_cut(line):
                break
            raise InputError(f"{path}, line {number}: damaged: {error}") from error
        if type(record) is End:
            part.end = record
            break
        part.lines.append(record)
    return part
