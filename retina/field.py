"""The stimulus card: how a 20x20 picture is punched into an 80-column card.

Two rows of photocells share one digit row, side by side, so a mark on the left of the retina is a
block of holes on the left of the card. The arrangement is ours.
"""

import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cards.card import Card
from cards.code import punch_text, punchable, read_text
from cards.layout import FIELD, IDENTITY, LABEL, is_stimulus_card

SIDE = 20
PHOTOCELLS = SIDE * SIDE

Retina = NDArray[np.bool_]
"""20 rows of 20 photocells, true where lit. A stack of retinas has more axes in front."""

_row, _column = np.indices((SIDE, SIDE))
HOLE_OF_PHOTOCELL = (2 + _row // 2, FIELD.start + 2 * _column + _row % 2)
"""Indexes a card's holes. The 2 passes over the zone rows, 12 and 11."""


@dataclass(frozen=True, slots=True, eq=False)
class Stimulus:
    """One thing shown to the machine."""

    retina: Retina
    label: str = ""
    """As `tidy_label` gives it; empty when there is none."""
    name: str = ""
    """Where it came from, for messages: a file, or a file and a card number."""
    card: Card | None = None
    """The punched card, or None for a picture that came through the camera."""


def tidy_label(text: str) -> str:
    """The one spelling of a label: LEFT, Left and left are the same."""
    return " ".join(unicodedata.normalize("NFC", text).lower().split())


def punch_stimulus(retina: Retina, label: str = "", deck: str = "CARD", number: int = 1) -> Card:
    """The card for a picture. Columns 73-80 get the deck's name and the sequence number."""
    digits = f"{number:04d}"
    name = "".join(filter(str.isalpha, punchable(deck))).ljust(4, "X")
    identity = name[: min(4, 8 - len(digits))] + digits
    holes = punch_text(punched_label(label).ljust(IDENTITY.start) + identity).holes
    holes[HOLE_OF_PHOTOCELL] = retina
    return Card.from_holes(holes)


def punched_label(label: str) -> str:
    """What is left of a label once it has been punched and read back."""
    return tidy_label(punchable(tidy_label(label))[LABEL])


def read_stimulus(card: Card, name: str = "") -> Stimulus:
    """Any other kind of card has no label: its first columns mean something else."""
    label = tidy_label(read_text(card.columns[LABEL])) if is_stimulus_card(card) else ""
    return Stimulus(card.holes[HOLE_OF_PHOTOCELL], label, name, card)


def card_for(stimulus: Stimulus, number: int) -> Card:
    """Its own card, unless it has none or was labelled only by its folder."""
    card = stimulus.card
    if card and (any(card.columns[LABEL]) or not stimulus.label or not is_stimulus_card(card)):
        return card
    return punch_stimulus(stimulus.retina, stimulus.label, number=number)


def as_text(retina: Retina) -> list[str]:
    """Twenty strings of . and #."""
    return ["".join("#" if lit else "." for lit in row) for row in retina.tolist()]
