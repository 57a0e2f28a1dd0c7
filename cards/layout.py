"""Knowing a stimulus card by its layout, which says what to print on it and which way it faces."""

import re

from cards.card import Card
from cards.code import UNKNOWN, read_text

_LAYOUT = re.compile(f"[^{UNKNOWN}]{{18}}  .{{40}} {{12}}[A-Z]{{0,4}}[0-9]{{4,}}")


def has_stimulus_layout(card: Card) -> bool:
    """A label or nothing in 1-18, digit rows only in 21-60, and a name and number in 73-80."""
    return bool(_LAYOUT.fullmatch(read_text(card.columns))) and not card.holes[:2, 20:60].any()
