import numpy as np
import pytest

from cards.card import Card
from cards.code import punch_text
from cards.drawing import MANILA, MARGIN, TABLE, draw_card
from retina.field import punch_stimulus


@pytest.mark.parametrize("dpi", [100, 150, 300])
def test_holes_lie_at_the_standard_places(dpi):
    holes = np.random.default_rng(dpi).random((12, 80)) < 0.4
    picture = draw_card(Card.from_holes(holes), dpi)
    for (row, column), hole in np.ndenumerate(holes):
        x, y = MARGIN + 0.251 + 0.087 * column, MARGIN + 0.25 + 0.25 * row
        assert (picture.getpixel((int(x * dpi), int(y * dpi))) == TABLE) == hole


def test_the_card_is_true_size_with_its_upper_left_corner_cut():
    stock = (np.asarray(draw_card(Card(), 200)) != TABLE).any(-1)
    stock = stock[stock.any(1)][:, stock.any(0)]
    assert stock.shape == pytest.approx((3.25 * 200, 7.375 * 200), abs=1)
    assert stock[np.ix_([5, -5], [5, -5])].tolist() == [[False, True], [True, True]]


def printed_columns(card):
    top = np.asarray(draw_card(card, 200))[50:70]
    centres = ((MARGIN + 0.251 + 0.087 * np.arange(80)) * 200).astype(int)
    return [n for n, x in enumerate(centres, 1) if (top[:, x - 3 : x + 4] != MANILA).any()]


def test_text_is_printed_above_its_columns():
    assert printed_columns(punch_text("  GO" + " " * 36 + "TO")) == [3, 4, 41, 42]


def test_only_the_label_and_number_of_a_stimulus_card_are_printed():
    retina = np.zeros((20, 20), bool)
    retina[:4, :4] = retina[4, 10] = True
    card = punch_stimulus(retina, "left")
    assert printed_columns(card) == [1, 2, 3, 4, *range(73, 81)]
