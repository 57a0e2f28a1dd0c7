"""The 36-bit word, and how 24 of them make a card.

Bits are named S, 1 ... 35 from the left. A number is a sign and a magnitude, so +0 and -0 differ.
"""

from collections.abc import Sequence

import numpy as np

from cards.card import COLUMNS, ROWS, Card

SIGN = 1 << 35
MAGNITUDE = SIGN - 1
WORD = (1 << 36) - 1
ADDRESS = (1 << 15) - 1
DECREMENT = ADDRESS << 18
PREFIX = 7 << 33

P = 1 << 35
"""The first of the accumulator's two overflow bits. Logical operations line it up with bit S."""
Q = 1 << 36
ACCUMULATOR = (1 << 37) - 1

CARD_WORDS = 2 * ROWS
CARD_COLUMNS = 72
"""The card machines do not see columns 73-80."""

_BITS = 1 << np.arange(35, -1, -1, dtype=np.int64)


def to_word(number: int) -> int:
    return SIGN | -number if number < 0 else number


def to_number(word: int) -> int:
    return -(word & MAGNITUDE) if word & SIGN else word


def fields(address: int = 0, tag: int = 0, decrement: int = 0) -> int:
    """A word from its fields. Negative numbers become two's complements, as indexing needs."""
    return (decrement & ADDRESS) << 18 | tag << 15 | address & ADDRESS


def card_words(card: Card) -> list[int]:
    """The rows as they pass the brushes, each in two halves: 9L 9R 8L 8R ... 12L 12R."""
    words: list[int] = (card.holes[::-1, :CARD_COLUMNS].reshape(CARD_WORDS, 36) @ _BITS).tolist()
    return words


def words_card(words: Sequence[int]) -> Card:
    """The card that reads as these words. Rows that are not given are blank."""
    image = np.zeros((CARD_WORDS, 1), np.int64)
    image[: len(words), 0] = words
    holes = np.zeros((ROWS, COLUMNS), np.bool_)
    holes[::-1, :CARD_COLUMNS] = (image & _BITS).reshape(ROWS, CARD_COLUMNS)
    return Card.from_holes(holes)
