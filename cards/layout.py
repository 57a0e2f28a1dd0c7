"""The stimulus card's columns. Nobody recorded the layout of 1958, so this one is ours.

Knowing the layout also tells the scanner which way a card faces.
"""

import re

from cards.card import Card
from cards.code import READ_026, UNKNOWN, column, read_text

LABEL = slice(0, 18)
FIELD = slice(20, 60)
IDENTITY = slice(72, 80)
_LOWEST_ZONE_ROW = column("11")


def sequence_number(card: Card) -> int | None:
    """A stimulus card's place in its deck; None for a FORTRAN statement, say, or a binary card."""
    columns = card.columns
    margins = columns[LABEL.stop : FIELD.start] + columns[FIELD.stop : IDENTITY.start]
    if (
        any(margins)
        or max(columns[FIELD]) >= _LOWEST_ZONE_ROW
        or (columns[0] == 0 and any(columns[LABEL]))
        or not all(holes in READ_026 for holes in columns[LABEL])
    ):
        return None
    # A name and then a number. A label read from the back of the card does not fit this.
    identity = re.fullmatch(r"(?=\S).*?([0-9]+) *", read_text(columns[IDENTITY]))
    return int(identity[1]) if identity else None


def is_stimulus_card(card: Card) -> bool:
    return sequence_number(card) is not None


def interpretation(card: Card) -> str:
    """What is printed along the top. Among columns that are no text, a character is chance."""
    text, identity = read_text(card.columns), read_text(card.columns[IDENTITY])
    if is_stimulus_card(card):
        return read_text(card.columns[LABEL]).ljust(IDENTITY.start) + identity
    return " " * IDENTITY.start + identity if UNKNOWN in text else text
