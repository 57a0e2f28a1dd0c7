import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from simulator import api
from simulator.chance import Stream, draw, shuffle


def test_known_values():
    assert draw([1], Stream.WIRING, 3).tolist() == [[4165082867, 1285735546, 40118674]]
    assert api.run("left-right").trials[-1].digest == 865718292


@given(st.integers(0, 2**63 - 1), st.sampled_from(Stream), st.integers(0, 20))
def test_draws_are_numpys_jumped_stream(seed, stream, skip):
    words = np.random.PCG64DXSM(0).jumped(16 * seed + stream).random_raw(16).tolist()
    halves = [half for word in words for half in (word % 2**32, word >> 32)]
    assert draw([5, seed], stream, 7, skip)[1].tolist() == halves[skip : skip + 7]


def test_every_order_is_about_as_likely():
    orders = shuffle(draw([1], Stream.DECK, 18_000).reshape(-1, 3))
    counts = np.unique(orders, axis=0, return_counts=True)[1]
    assert len(counts) == 6
    assert abs(counts - 1000).max() < 120
