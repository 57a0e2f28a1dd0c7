"""A user's MNIST files: IDX or CSV, gzipped or not.

IDX is two zero bytes, a type byte (8 for unsigned bytes), the number of dimensions, each
dimension as four bytes with the high one first, and then the data.
"""

import gzip
import io
import math
import re
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cards.errors import InputError
from cards.files import MEGABYTE, decode, read_bytes
from simulator.experiments.lessons import naming
from simulator.experiments.sheets import NUMERIC, find_separator
from simulator.neuron.digits import INK, PIXELS, SIDE, Digits, hold_out

LARGEST = 400 * MEGABYTE

_IDX = b"\0\0\x08"
_DIGIT_FILE = re.compile(r"[^.].*(ubyte|\.idx\d?|\.csv)(\.gz)?", re.IGNORECASE)
_TEST_FILE = re.compile(r"t10k|test", re.IGNORECASE)


def load_digits(
    data: Sequence[str | Path], test_data: Sequence[str | Path] = (), seed: int = 1
) -> tuple[Digits, Digits]:
    """Digits to learn from and digits to test on, from files or folders.

    Files with t10k or test in their names are for testing. With none, a fifth is held out.
    """
    files, tests = _files(data), _files(test_data)
    marked = [path for path in files if _TEST_FILE.search(path.name)]
    if len(marked) < len(files):
        files, tests = [path for path in files if path not in marked], tests or marked
    training = _read_set(files)
    return (training, _read_set(tests)) if tests else hold_out(training, seed)


def _files(paths: Sequence[str | Path]) -> list[Path]:
    files = []
    for path in map(Path, paths):
        if not path.is_dir():
            files.append(path)
            continue
        inside = [
            p for p in sorted(path.glob("*")) if _DIGIT_FILE.fullmatch(p.name) and p.is_file()
        ]
        if not inside:
            raise InputError(f"{path}: no MNIST files (*ubyte or *.csv, or .gz) in this folder")
        # Downloads often keep each file both packed and unpacked.
        files += [p for p in inside if not (p.suffix == ".gz" and p.with_suffix("") in inside)]
    return files


def _read_set(files: list[Path]) -> Digits:
    sets: list[Digits] = []
    images: dict[Path, NDArray[np.uint8]] = {}
    labels: dict[Path, NDArray[np.uint8]] = {}
    for path in files:
        data = _unpacked(path)
        if data.startswith(b"\0\0"):
            array = _idx(data, path)
            (labels if array.ndim == 1 else images)[path] = array
        else:
            text = decode(data, path)
            with naming(path):
                sets.append(_csv(text))
    if not labels:
        labels = {path: _idx(_unpacked(path), path) for path in map(_labels_beside, images)}
    if len(labels) != len(images):
        raise InputError(f"{next(iter(labels))}: give one file of images for each file of labels")
    for (path, pixels), (other, names) in zip(images.items(), labels.items(), strict=True):
        if names.shape != (len(pixels),):
            raise InputError(f"{path} has {len(pixels):,} images but {other} {len(names):,} labels")
        sets.append(Digits(pixels.reshape(-1, PIXELS), names))
    return Digits(np.vstack([s.pixels for s in sets]), np.hstack([s.labels for s in sets]))


def _labels_beside(images: Path) -> Path:
    name = images.name.replace("images", "labels").replace("idx3", "idx1").removesuffix(".gz")
    for path in (images.with_name(name), images.with_name(f"{name}.gz")):
        if path != images and path.is_file():
            return path
    raise InputError(f"{images}: these images have no labels; give the file of labels as well")


def _unpacked(path: Path) -> bytes:
    data = read_bytes(path, LARGEST)
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(LARGEST + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{path}: the gzip file is damaged or cut short") from error
        if len(data) > LARGEST:
            raise InputError(f"{path}: unpacks to more than the limit of {LARGEST // MEGABYTE} MB")
    return data


def _idx(data: bytes, path: Path) -> NDArray[np.uint8]:
    if data[:4] not in (_IDX + b"\1", _IDX + b"\3"):
        raise InputError(f"{path}: not an IDX file of MNIST images or labels")
    start = 4 + 4 * data[3]
    shape = tuple(int.from_bytes(data[at : at + 4]) for at in range(4, start, 4))
    if len(data) != start + math.prod(shape) or not shape[0]:
        raise InputError(f"{path}: the IDX file is empty, cut short or damaged")
    if shape[1:] not in ((), (SIDE, SIDE)):
        raise InputError(f"{path}: the images are {shape[2]}x{shape[1]}, not {SIDE}x{SIDE}")
    array = np.frombuffer(data, np.uint8, offset=start).reshape(shape)
    if array.ndim == 1 and array.max() > 9:
        raise InputError(f"{path}: label {array.argmax() + 1} is {array.max()}, not a digit")
    return array


def _csv(text: str) -> Digits:
    separator = find_separator(text[:MEGABYTE])
    lines = [line.replace('"', "").rstrip(f"{separator} ") for line in text.split("\n")]
    rows = {number: line for number, line in enumerate(lines, 1) if line}
    heading = ""
    for number, line in list(rows.items()):
        cells = line.split(separator)
        # A header names most of its columns, or at least the label's among numbered ones.
        named = sum(not NUMERIC.fullmatch(cell.strip()) for cell in cells)
        if 2 * named < len(cells) and "label" not in line.lower():
            break
        heading = cells[0].strip().lower()
        del rows[number]
    if separator == ";":
        rows = {number: line.replace(",", ".") for number, line in rows.items()}
    return _digits(_numbers(rows, separator), list(rows), heading)


def _numbers(rows: dict[int, str], separator: str) -> NDArray[Any]:
    if not rows:
        raise InputError("there are no digits in this file")
    for number, line in rows.items():
        if (cells := line.count(separator) + 1) != PIXELS + 1:
            raise InputError(f"row {number} has {cells} cells, not a label and {PIXELS} pixels")
    lines = list(rows.values())
    kind = np.float32 if any("." in line or "e" in line.lower() for line in lines) else np.int32
    try:
        return np.loadtxt(lines, kind, delimiter=separator, comments=None, ndmin=2)
    except ValueError as error:
        found = re.search(r"string (.*) to \w+ at row (\d+), column (\d+)", str(error))
        if not found:
            raise InputError(str(error)) from error
        place = f"row {list(rows)[int(found[2])]}, column {found[3]}"
        raise InputError(f"{place}: {found[1][:30]} is not a number from 0 to {INK}") from error


def _digits(table: NDArray[Any], numbers: list[int], heading: str) -> Digits:
    """The label is first or last. The pixel at the other end is a corner, so nearly always 0."""
    first = heading in ("label", "class") or (table[:, 0] != 0).sum() >= (table[:, -1] != 0).sum()
    label = 0 if first else PIXELS
    good = (table >= 0) & (table <= INK)
    good[:, label] = np.isin(table[:, label], range(10))
    if not good.all():
        row, column = np.argwhere(~good)[0]
        wanted = "a digit" if column == label else f"a number from 0 to {INK}"
        place = f"row {numbers[row]}, column {column + 1}"
        raise InputError(f"{place}: {table[row, column]:g} is not {wanted}")
    pixels = np.delete(table, label, axis=1)
    if pixels.max() <= 1:
        pixels = pixels * INK
    return Digits(pixels.round().astype(np.uint8), table[:, label].astype(np.uint8))
