"""All of the simulator's randomness.

It comes from the raw output of Philox 4x64, keyed by the seed and the purpose. numpy promises
that this output never changes, which it does not promise of `Generator`'s methods. Separate
streams mean that adding noise, say, leaves the wiring and the deck as they were.
"""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

LAST_SEED = 2**63 - 1
DRAWS_PER_BLOCK = 8


class Stream(IntEnum):
    WIRING = 1
    DECK = 2
    TEST_DECK = 3
    NOISE = 4
    TEST_NOISE = 5
    TEACHER = 6
    DAMAGE = 7
    VARIANTS = 8


def draw(seeds: Sequence[int], stream: Stream, count: int, skip: int = 0) -> NDArray[np.uint32]:
    """For each seed, a row of `count` 32-bit numbers, after passing over `skip` of them."""
    block, offset = divmod(skip, DRAWS_PER_BLOCK)
    words = np.empty((len(seeds), (offset + count + 1) // 2), "<u8")
    # Setting the state of one generator costs a tenth of making a new one for each seed.
    generator = np.random.Philox(0, counter=block)
    state = generator.state
    for row, seed in zip(words, seeds, strict=True):
        state["state"]["key"][:] = seed, stream
        generator.state = state
        row[:] = generator.random_raw(len(row))
    return words.view("<u4")[:, offset : offset + count]


def happens(draws: NDArray[np.uint32], share: float) -> NDArray[np.bool_]:
    """True for about this share of the draws."""
    return draws < int(share * 2**32)


def shuffle(draws: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """A random order of 0, 1, 2... along the last axis. The draws are used up.

    Each place number goes into the low bits of its draw, so no two are equal and every sorting
    algorithm must give the same order.
    """
    size = draws.shape[-1]
    low_bits = np.uint32((1 << size.bit_length()) - 1)
    draws &= ~low_bits
    draws |= np.arange(size, dtype=np.uint32)
    draws.sort()
    draws &= low_bits
    return draws
