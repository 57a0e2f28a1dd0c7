"""A class's own table as a lesson: one case a row, and a column of right answers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

from cards.errors import InputError, suggest
from retina.field import tidy_label
from simulator.experiments.lessons import naming
from simulator.experiments.sheets import NUMERIC, Sheet, number_reader, parse_sheet, read_sheet_text
from simulator.neuron.lesson import Case, Lesson
from simulator.neuron.numbers import Vector
from simulator.neuron.unit import Neuron

MOST_INPUTS = 1000
CASES_TO_SHOW = 500_000
"""A table gets as many passes as show the neuron about this many cases."""

_YES_OR_NO = {
    **dict.fromkeys(["yes", "y", "true", "ja", "wahr", "oui", "vrai", "sí"], Fraction(1)),
    **dict.fromkeys(["no", "n", "false", "nein", "falsch", "non", "faux"], Fraction(0)),
}
_ANSWER_HEADINGS = {"label", "answer", "target"}
_NAME_HEADINGS = {"name", "id", "#", "no", "no.", "nr", "nr.", "index"}


def load_table(
    path: str | Path,
    like: Lesson | None = None,
    *,
    label: str = "",
    fires_for: str = "",
    ignore: Sequence[str] = (),
    decimal: str = "",
) -> Lesson:
    """`like` lends its conventions, its words and, if they fit the columns, its weights."""
    path = Path(path)
    words = _YES_OR_NO | (like.words if like else {})
    text = read_sheet_text(path)
    with naming(path):
        sheet = parse_sheet(text, words)
        ignored = {_find(sheet, name) for name in ignore}
        columns = [column for column in sheet.columns if column not in ignored]
        if len(columns) < 2:
            raise InputError("a table needs a column of inputs and a column of answers")
        answer = _find(sheet, label) if label else _answer_column(sheet, columns)
        columns = [column for column in columns if column != answer]
        name = columns.pop(0) if len(columns) > 1 and _names(sheet, columns[0], words) else None
        if name is None and len(columns) > 1 and _names(sheet, columns[-1], words):
            name = columns.pop()
        if len(columns) > MOST_INPUTS:
            raise InputError(f"more than the limit of {MOST_INPUTS:,} inputs")
        vectors = _vectors(sheet, columns, words, decimal)
        answers = _answers(sheet, answer, tidy_label(fires_for), like)
        cases = tuple(
            Case(
                (name is not None and " ".join(row.cell(name).split())) or f"row {row.number}",
                inputs,
                (_spelling(row.cell(answer)) == answers[1],),
            )
            for row, inputs in zip(sheet.rows, vectors, strict=True)
        )
        inputs = tuple(_called(sheet, column) for column in columns)
        return Lesson(
            name=path.stem,
            title=path.name,
            point=f"Fires when {_called(sheet, answer)} is {answers[1]}; {len(cases):,} cases."
            + ("" if name is None else f" Their names come from {_called(sheet, name)}."),
            kind="cases",
            inputs=inputs,
            words={},
            answers=answers,
            neurons=(_neuron(like, len(inputs)),),
            hidden=0,
            cases=cases,
            rate=like.rate if like else Fraction(1),
            passes=min(max(CASES_TO_SHOW // len(cases), 5), 10_000),
            rescale=any(map(_awkward, zip(*vectors, strict=True))),
        )


def _awkward(column: Vector) -> bool:
    """Beside a bias whose input is 1, are these values too large or too close together?"""
    values = [x.numerator / x.denominator for x in column]
    low, high = min(values), max(values)
    return max(-low, high) > 10 or 0 < high - low < 0.5


def _called(sheet: Sheet, column: int) -> str:
    return sheet.heading(column) or f"column {column + 1}"


def _find(sheet: Sheet, name: str) -> int:
    """A column by its heading or its number."""
    headings = {tidy_label(sheet.heading(c)): c for c in sheet.columns if sheet.heading(c)}
    known = headings | {str(column + 1): column for column in sheet.columns}
    if tidy_label(name) not in known:
        raise InputError(f"no column {name!r}; {suggest(name, list(headings or known)[:20])}")
    return known[tidy_label(name)]


def _spelling(cell: str) -> str:
    """One spelling for each answer: Yes is yes, and 1.0 is 1."""
    whole, _, decimals = cell.replace(",", ".").replace("−", "-").lstrip("+").partition(".")
    return whole if whole.lstrip("-").isdecimal() and not decimals.strip("0") else tidy_label(cell)


def _answer_column(sheet: Sheet, columns: list[int]) -> int:
    """The last one, unless another is plainly meant."""
    for column in reversed(columns):
        if tidy_label(sheet.heading(column)) in _ANSWER_HEADINGS:
            return column
    first, last = ({_spelling(cell) for cell in set(sheet.column(columns[n]))} for n in (0, -1))
    varied = len(last) > 3 and (2 * len(last) > len(sheet.rows) or len(last) > 10)
    if varied and len(first) == 2 and not any(map(NUMERIC.fullmatch, first)):
        return columns[0]
    return columns[-1]


def _names(sheet: Sheet, column: int, words: dict[str, Fraction]) -> bool:
    """Whether a column only tells the rows apart."""
    cells = sheet.column(column)
    if 2 * len(set(cells)) <= len(cells):
        return False
    heading = tidy_label(sheet.heading(column))
    if heading in _NAME_HEADINGS or (column == 0 and sheet.header.cells and not heading):
        return True
    return not any(tidy_label(cell) in words or re.match(r"\W*\d", cell) for cell in cells)


def _vectors(
    sheet: Sheet, columns: list[int], words: dict[str, Fraction], decimal: str
) -> list[Vector]:
    cells = {row.cell(column) for row in sheet.rows for column in columns}
    number = number_reader(cells, sheet.separator, {"point": ".", "comma": ","}.get(decimal, ""))

    @cache
    def value(cell: str) -> Fraction:
        if not cell:
            raise InputError("the cell is empty")
        return words[word] if (word := tidy_label(cell)) in words else number(cell)

    vectors = []
    for row in sheet.rows:
        values = []
        for column in columns:
            try:
                values.append(value(row.cell(column)))
            except InputError as error:
                numeric = any(map(NUMERIC.fullmatch, sheet.column(column)))
                hint = "" if numeric else f"; --ignore {column + 1} leaves the column out"
                raise sheet.fault(row, column, f"{error}{hint}") from error
        vectors.append(tuple(values))
    return vectors


def _answers(sheet: Sheet, column: int, fires_for: str, like: Lesson | None) -> tuple[str, str]:
    """What staying quiet means, and what firing means."""
    given = [_spelling(cell) for cell in sheet.column(column)]
    if "" in given:
        raise sheet.fault(sheet.rows[given.index("")], column, "the answer is missing")
    known = [answer for answer, _ in Counter(given).most_common()]
    if len(known) < 2:
        raise InputError(
            f"every row of {_called(sheet, column)} says {known[0][:30]!r}, but a neuron needs two"
            " answers to tell apart; --label chooses another column"
        )
    if fires_for := _spelling(fires_for):
        if fires_for not in known:
            raise InputError(f"no row's answer is {fires_for!r}; {suggest(fires_for, known[:10])}")
        known.remove(fires_for)
        return known[0] if len(known) == 1 else f"not {fires_for}", fires_for
    # An answer that is known to mean yes or no is never the slip, however rare it is.
    known.sort(key=lambda answer: answer not in {*_YES_OR_NO, "0", "1"})
    if len(known) > 2:
        odd = next(n for n, answer in enumerate(given) if answer not in known[:2])
        problem = (
            f"{given[odd][:30]!r} is a third answer, beside {known[0][:30]!r} and"
            f" {known[1][:30]!r}; mend it, or choose one with --fires-for or a column with --label"
        )
        raise sheet.fault(sheet.rows[odd], column, problem)
    meanings = dict(_YES_OR_NO)
    if like:
        meanings |= {tidy_label(word): Fraction(n) for n, word in enumerate(like.answers)}
    no, yes = sorted(known, key=lambda answer: _rank(answer, meanings))
    return no, yes


def _rank(answer: str, meanings: dict[str, Fraction]) -> tuple[float, str]:
    """The neuron fires for yes, for the larger number, or else for the later word."""
    try:
        return float(meanings.get(answer, answer.replace(",", "."))), answer
    except ValueError:
        return (0 if answer.startswith(("not ", "no ")) else 0.5), answer


def _neuron(like: Lesson | None, inputs: int) -> Neuron:
    zeros = (Fraction(0),) * inputs
    if like is None:
        return Neuron(zeros)
    if len(like.neurons) == 1 and len(like.inputs) == inputs:
        return like.neurons[0]
    return replace(like.neurons[0], weights=zeros, bias=Fraction(0), name="")
