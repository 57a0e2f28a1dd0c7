"""How a run came out, in figures and in plain words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simulator.experiments.logbook import Logbook
from simulator.experiments.machine import LETTERS, Machine
from simulator.experiments.records import Test, Trial, as_seen
from simulator.mark1.association import fire
from simulator.mark1.memory import NOTCH

FEWEST_CARDS = 8

Say = Callable[..., str]
"""Fills in a sentence, as `str.format` does. The screen passes one that translates first."""


@dataclass(frozen=True, eq=False)
class Result:
    logbook: Logbook
    tests: Sequence[Test]
    seen: bool
    """The test used the training cards."""
    computer: str = "mark1"
    """What ran it: "mark1" or "704"."""
    remarks: tuple[str, ...] = ()
    real_seconds: float | None = None
    """How long a real 704 would have taken."""

    @property
    def trials(self) -> list[Trial]:
        return self.logbook.trials

    @property
    def responses(self) -> list[str]:
        return [trial.response for trial in self.trials]

    @property
    def values(self) -> list[int]:
        """The potentiometers at the end, in thousandths of a notch."""
        return list(self.logbook.machine.values.tolist())

    @property
    def test_cards(self) -> int:
        return len(self.tests)

    @cached_property
    def test_correct(self) -> int:
        return self.logbook.machine.correct(self.tests)

    @property
    def verdict(self) -> str:
        return verdict(self.logbook.machine, self.tests, self.seen)


def verdict(machine: Machine, tests: Sequence[Test], seen: bool, say: Say = str.format) -> str:
    right, cards = machine.correct(tests), len(tests)
    if not cards:
        return say("There are no cards left to test it on.")
    score = (
        say("It got {right} of {cards} right, on cards it has seen.", right=right, cards=cards)
        if seen
        else say(
            "It got {right} of {cards} right, on cards it never saw.", right=right, cards=cards
        )
    )
    judgement = obstacle(machine, tests, say) or _judgement(machine, tests, seen, say)
    return f"{score} {judgement}"


def _judgement(machine: Machine, tests: Sequence[Test], seen: bool, say: Say) -> str:
    right, cards = machine.correct(tests), len(tests)
    labels = [test.label for test in tests]
    commonest = max(map(labels.count, set(labels)))
    # A handful of unseen cards can all come right by luck, so luck gets two deviations of room.
    luck = 0 if seen else 2 * (commonest * (1 - commonest / cards)) ** 0.5
    if commonest == cards:
        return say("The test cards all have one label, so they cannot show what it has learned.")
    if not seen and (cards < FEWEST_CARDS or commonest + luck >= right >= 0.8 * cards):
        return say("So few test cards cannot tell learning from luck.")
    if len({test.response for test in tests}) == 1:
        return say("It gives every card the same answer, so it has learned nothing.")
    if right <= commonest + luck:
        return say("Guessing could do as well: it has not learned.")
    if right < (cards if seen else 0.9 * cards):
        return say("It has learned something, but still makes mistakes.")
    if machine.untaught:
        labels = [
            machine.meaning(letter).replace("{", "{{").replace("}", "}}") for letter in LETTERS
        ]
        o, q = (say(label).upper() for label in labels)
        return say("With no teacher, it has come to print Q for {q} and O for {o}.", q=q, o=o)
    return say("It has learned.")


def obstacle(machine: Machine, tests: Sequence[Test], say: Say = str.format) -> str:
    """Why this machine cannot learn these cards, if its A-units are the reason."""
    plugboard = machine.plugboard
    if plugboard.pulled.all():
        return say("It cannot learn: every A-unit has been pulled out.")
    if plugboard.threshold > plugboard.excitatory:
        return say(
            "It cannot learn: no A-unit can fire, with {wires} wires to excite it "
            "and a threshold of {threshold}.",
            threshold=plugboard.threshold,
            wires=plugboard.excitatory,
        )
    if not tests or machine.correct(tests) >= 0.9 * len(tests):
        return ""
    active = fire(plugboard, as_seen(tests))[:, ~plugboard.pulled]
    if not active.any():
        return say("It cannot learn: these cards fire no A-unit. Lower the threshold.")
    if active.mean() > 0.98:
        return say(
            "It cannot learn: nearly all the A-units fire for any card, so all look alike. "
            "Raise the threshold."
        )
    firing = float(np.mean([test.fired for test in tests]))
    if firing < 10 * machine.r_units and plugboard.pulled.any():
        return say(
            "So many A-units are out that only about {firing} fire for a card.",
            firing=round(firing),
        )
    if firing < 10 * machine.r_units:
        return say(
            "Its A-units are almost silent: about {firing} fire for a card. "
            "Try more units or a lower threshold.",
            firing=round(firing),
        )
    return ""


def notches(amount: int) -> str:
    """A sum or a value, which is kept in thousandths, as people read it."""
    return f"{amount / NOTCH:+.3f}".rstrip("0").rstrip(".") if amount else "0"


def mark(response: str, label: str) -> str:
    """Labels are in lower case, so a capital is a letter printed with no teacher to mark it."""
    if response in LETTERS:
        return ""
    return "ok" if response == label else "wrong"
