"""The Mark I's part of a recording."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from cards.errors import InputError
from retina.field import PHOTOCELLS
from simulator.experiments.dealer import check_fit, plug
from simulator.experiments.experiment import LIVE_SETTINGS, Experiment
from simulator.experiments.logbook import Logbook
from simulator.experiments.machine import Machine
from simulator.experiments.records import Change, Question, Record, Test, Trial
from simulator.experiments.result import Result
from simulator.experiments.run import History
from simulator.mark1.responses import MOST_ANSWERS, r_units_for
from simulator.replay.recording import Part, write


class Setup(Struct, forbid_unknown_fields=True):
    experiment: Experiment
    labels: Annotated[tuple[str, ...], Meta(min_length=2, max_length=MOST_ANSWERS)]
    seen: bool
    pulled: tuple[int, ...]
    wiring: list[list[Annotated[int, Meta(ge=0, lt=PHOTOCELLS)]]]
    """For each A-unit, the photocells of its excitatory and then its inhibitory wires."""

    def __post_init__(self) -> None:
        e = self.experiment
        check_fit(e, len(self.labels))
        bypassed = PHOTOCELLS * r_units_for(len(self.labels)), 1
        units, wires = bypassed if e.bypass else (e.units, e.excitatory + e.inhibitory)
        if len(self.wiring) != units or any(len(unit) != wires for unit in self.wiring):
            raise ValueError(f"the wiring should have {units} units of {wires} wires")
        if len(set(self.labels)) < len(self.labels):
            raise ValueError("a label is listed twice")

    def machine(self) -> Machine:
        pulled = np.isin(np.arange(len(self.wiring)), self.pulled)
        plugboard = plug(self.experiment, np.array(self.wiring).T, pulled)
        return Machine.new(self.experiment, self.labels, plugboard)


class Score(Record, tag="score", frozen=True):
    test_cards: int
    test_correct: int


Line = Trial | Test | Question | Change | Score


def save(path: Path, results: Sequence[Result], force: bool = False) -> None:
    write(path, [_part(result) for result in results], force)


def _part(result: Result) -> Part:
    first = result.logbook.first
    pulled = tuple(np.flatnonzero(first.plugboard.pulled).tolist())
    wiring = first.plugboard.wires.T.tolist()
    setup = Setup(first.experiment, first.labels, result.seen, pulled, wiring)
    score = Score(result.test_cards, result.test_correct)
    return Part(result.computer, setup, [*result.logbook, *result.tests, score])


def recompute(setup: Setup, lines: Sequence[Line]) -> tuple[list[Line], History]:
    """Only what went into the machine is read from the lines: cards, labels and changes."""
    check_inputs(setup, lines)
    logbook = Logbook(setup.machine())
    found: list[Any] = []
    tests: list[Test] = []
    for kind, group in groupby(lines, type):
        alike: list[Any] = list(group)
        if kind is Trial:
            found += logbook.learn(alike)
        elif kind is Test:
            tests = logbook.machine.test(alike)
            found += tests
        elif kind is Question:
            found += [logbook.ask(question, len(logbook.trials)) for question in alike]
        elif kind is Change:
            for change in alike:
                logbook.change(change)
            found += alike
        else:
            found += [Score(len(tests), logbook.machine.correct(tests))] * len(alike)
    return found, History(logbook, tests, setup.seen)


def check_inputs(setup: Setup, lines: Sequence[Line]) -> None:
    labels = {*setup.labels, None}
    for line in lines:
        if type(line) is Test and line.label not in labels:
            raise InputError(f"test card {line.number}: its label is not among the header's labels")
        if type(line) is Trial and not (line.label in labels and line.taught in labels):
            raise InputError(f"trial {line.number}: its label is not among the header's labels")
        if type(line) is Change and (fixed := set(line.settings) - LIVE_SETTINGS):
            raise InputError(f"{min(fixed)!r} cannot be changed in the middle of a run")
