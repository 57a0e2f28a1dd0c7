"""All of the simulator's randomness.

It comes from the raw output of one PCG64DXSM generator, seeded with 0. numpy promises that this
output never changes, which it does not promise of `Generator`'s methods. Each seed and purpose has
its own stretch of it, so adding noise, say, leaves the wiring and the deck as they were.
"""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

LAST_SEED = 2**63 - 1
STREAMS_A_SEED = 16
JUMP = 0x9E3779B97F4A7C15F39CC0605CEDC835
"""The distance between stretches: the same as that of numpy's `jumped`."""
_ORIGIN = np.random.SeedSequence(0)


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
    skipped, offset = divmod(skip, 2)
    length = (offset + count + 1) // 2
    words = np.empty((len(seeds), length), "<u8")
    # Moving one generator along costs a tenth of making a new one for each seed.
    generator, place = np.random.PCG64DXSM(_ORIGIN), 0
    for row, seed in zip(words, seeds, strict=True):
        start = (seed * STREAMS_A_SEED + stream) * JUMP + skipped
        row[:] = generator.advance((start - place) % 2**128).random_raw(length)
        place = start + length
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
