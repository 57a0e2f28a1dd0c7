"""A spreadsheet saved as text: finding its separator, its header and its way with decimals."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from cards.errors import InputError
from cards.files import MEGABYTE, read_text
from retina.field import tidy_label
from simulator.neuron.numbers import parse

LARGEST = 20 * MEGABYTE
MOST_CELLS = 1_000_000
WORKBOOKS = {".xlsx", ".xls", ".ods", ".numbers"}

NUMERIC = re.compile(r"[+\-−]?[.,]?\d[\d.,/\s]*(e[+-]?\d+)?\s?%?", re.IGNORECASE)
_PLAIN = re.compile(r"-?\d*\.?\d*")
_EITHER_WAY = re.compile(r"[+\-−]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[+\-−]?[1-9]\d{0,2}(?P<gap>[.,\s])\d{3}((?P=gap)\d{3})*([.,]\d+)?")


class Row(NamedTuple):
    number: int
    """As the spreadsheet numbers it, counting empty rows."""
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Sheet:
    separator: str
    header: Row
    """With no cells if the sheet has none."""
    rows: list[Row]
    columns: list[int]
    """The ones in use, counted from 0."""

    def column(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.rows]

    def heading(self, column: int) -> str:
        return " ".join(self.header.cell(column).split())

    def fault(self, row: Row, column: int, problem: str) -> InputError:
        heading = f" ({self.heading(column)[:30]})" if self.heading(column) else ""
        return InputError(f"row {row.number}, column {column + 1}{heading}: {problem}")


def read_sheet_text(path: Path) -> str:
    if path.suffix.lower() in WORKBOOKS:
        raise InputError(f"{path}: save the sheet as CSV (UTF-8) and give that file")
    return read_text(path, LARGEST)


def find_separator(text: str) -> str:
    """Commas come last, because they may be decimal commas."""
    lines = list(islice(filter(str.strip, io.StringIO(text)), 200))
    for separator in "\t;,":
        if 2 * sum(separator in line for line in lines) > len(lines):
            return separator
    raise InputError("no table here: its cells must be parted by commas, semicolons or tabs")


def parse_sheet(text: str, words: Container[str]) -> Sheet:
    """`words` are those that may stand in a cell in place of a number."""
    separator = find_separator(text)
    if text.count(separator) + text.count("\n") > MOST_CELLS:
        raise InputError(f"more than the limit of {MOST_CELLS:,} cells")
    rows = list(_rows(text, separator))
    header, rows = _split(rows, words) if len(rows) > 1 else (Row(0, []), [])
    if not rows:
        raise InputError("a table needs at least two rows of cases")
    use = Counter(column for row in rows for column, cell in enumerate(row.cells) if cell)
    named = {column for column, cell in enumerate(header.cells) if cell}
    common = {column for column, count in use.items() if 2 * count >= len(rows)}
    columns = sorted(named | {c for c in common if not named or c < len(header.cells)})
    sheet = Sheet(separator, header, rows, columns)
    for stray in sorted(set(use) - set(columns)):
        row = next(row for row in rows if row.cell(stray))
        raise sheet.fault(row, stray, "this row has more cells than the table has columns")
    return sheet


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader, 1):
            if any(cells := [cell.strip() for cell in cells]):
                yield Row(number, cells)
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}; is a quote left open?") from error


def _split(rows: list[Row], words: Container[str]) -> tuple[Row, list[Row]]:
    """The header, if there is one, and the cases. Titles above them are passed over."""
    width = Counter(len(row.filled) for row in rows[len(rows) // 2 :]).most_common(1)[0][0]
    start = next(
        (n for n, row in enumerate(rows) if len(row.filled) >= width and _has_values(row, words)), 1
    )
    last = max(column for column, cell in enumerate(rows[start].cells) if cell)
    answers = {tidy_label(row.cell(last)) for row in rows[start:]} - {""}

    def is_case(row: Row) -> bool:
        # A damaged first case must be complained of, not taken for a title or a header.
        answered = tidy_label(row.cell(last)) in answers and len(set(row.filled)) < 3
        return answered or _has_values(row, words)

    above = [row for row in rows[:start] if len(row.filled) > 1 and not is_case(row)]
    if above:
        header = max(above, key=lambda row: len(row.filled))
        return header, rows[rows.index(header) + 1 :]
    return Row(0, []), [row for row in rows[:start] if is_case(row)] + rows[start:]


def _has_values(row: Row, words: Container[str]) -> bool:
    known = sum(tidy_label(cell) in words for cell in row.filled)
    return 2 * known >= len(row.filled) or any(map(NUMERIC.fullmatch, row.filled))


def number_reader(cells: Iterable[str], separator: str, mark: str) -> Callable[[str], Fraction]:
    """Reads 1.5, 1,5, 1,234.5, 1.234,5 and 50%.

    Only 1,234 and 1.234 can be read two ways. The decimal `mark`, if given, settles those, or
    else the sheet's other numbers, or else the custom that goes with its separator.
    """
    shown = {_decimal_mark(cell) for cell in cells if NUMERIC.fullmatch(cell)} - {""}
    settled = {mark} if mark else shown if len(shown) == 1 else set()
    custom = "" if shown else "," if separator == ";" else "."

    def read(cell: str) -> Fraction:
        if (settled == {"."} and _PLAIN.fullmatch(cell)) or not NUMERIC.fullmatch(cell):
            return parse(cell)
        if cell.endswith("%"):
            return read(cell[:-1].strip()) / 100
        point = _decimal_mark(cell)
        if _EITHER_WAY.fullmatch(cell):
            if not settled and cell[-4] != custom:
                raise InputError(f"{cell} can be read two ways; add --decimal point or comma")
            point = min(settled, default=custom)
        if (grouped := _GROUPED.fullmatch(cell)) and grouped["gap"] != point:
            cell = cell.replace(grouped["gap"], "")
        return parse(cell.replace(",", ".") if cell.count(",") == 1 else cell)

    return read


def _decimal_mark(cell: str) -> str:
    """The decimal mark that a number is seen to use, or nothing if it does not show."""
    marks = [char for char in cell if char in ".,"]
    if not marks or _EITHER_WAY.fullmatch(cell.rstrip("% ")):
        return ""
    if marks.count(marks[-1]) > 1:
        return "," if marks[-1] == "." else "."
    return marks[-1]
