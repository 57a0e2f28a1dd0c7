import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cards.card import Card


@given(st.lists(st.integers(0, 0o7777), min_size=80, max_size=80))
def test_row_12_is_a_columns_highest_bit_and_row_9_its_lowest(columns):
    card = Card(tuple(columns))
    holes = np.array([[bit == "1" for bit in f"{column:012b}"] for column in columns]).T
    assert (card.holes == holes).all()
    assert Card.from_holes(holes) == card


@pytest.mark.parametrize("columns", [(0,) * 79, (0,) * 81, (-1,) * 80, (0o10000,) * 80])
def test_a_card_is_80_columns_of_12_bits(columns):
    with pytest.raises(ValueError, match="80 columns"):
        Card(columns)
