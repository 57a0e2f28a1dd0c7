"""Rosenblatt's formulas, and the same quantities counted on the simulated machine.

Page numbers are those of "The Perceptron", Psychological Review 65(6), 1958.
"""

from dataclasses import dataclass
from math import comb, erf, sqrt

import numpy as np
from numpy.typing import NDArray

from retina.field import PHOTOCELLS, SIDE
from simulator.chance import Stream, draw, shuffle
from simulator.mark1.association import fire
from simulator.mark1.plugboard import PHOTOCELL_SOCKETS, Plugboard, pull, random_wires

MACHINES, PICTURES = 64, 64


def _binomial(n: int, chance: float) -> NDArray[np.float64]:
    return np.array([comb(n, k) * chance**k * (1 - chance) ** (n - k) for k in range(n + 1)])


def _fires(x: int, y: int, threshold: int) -> NDArray[np.bool_]:
    """Indexed by how many excitatory and how many inhibitory wires are lit."""
    return np.subtract.outer(np.arange(x + 1), np.arange(y + 1)) >= threshold


def pa(x: int, y: int, threshold: int, lit: float) -> float:
    """The share of A-units that fire when this share of the retina is lit (p. 392)."""
    return float(_binomial(x, lit) @ _fires(x, y, threshold) @ _binomial(y, lit))


def pc(x: int, y: int, threshold: int, lit: float, lost: float, gained: float) -> float | None:
    """The chance that a unit which fires for one stimulus fires for another (pp. 393-394).

    The second lacks the share `lost` of the first's lit points, and has the share `gained` of its
    dark ones. The paper's sixfold sum factors into one table for each kind of wire. The limits
    printed for the inhibitory wires are a misprint; these reproduce the paper's Figs. 4-6.
    """

    def both(wires: int) -> NDArray[np.float64]:
        """The chance of each count of lit wires, as [first stimulus, second stimulus]."""
        rows = [
            np.convolve(_binomial(first, 1 - lost), _binomial(wires - first, gained))
            for first in range(wires + 1)
        ]
        return _binomial(wires, lit)[:, None] * np.array(rows)

    fires, share = _fires(x, y, threshold), pa(x, y, threshold, lit)
    return float((both(x).T @ fires @ both(y) * fires).sum()) / share if share else None


def measure(
    x: int, y: int, threshold: int, lit: float, lost: float, gained: float, seed: int = 1
) -> tuple[float, float | None]:
    """Pa and Pc, counted on real wirings with scattered pictures of whole photocells."""
    seeds = range(seed, seed + MACHINES)
    units = min(512, PHOTOCELL_SOCKETS // (x + y))
    plugboard = Plugboard(random_wires(seeds, units, x + y), x, threshold, pull(seeds, units, 0))
    draws = draw(seeds, Stream.DECK, PICTURES * PHOTOCELLS)
    rank = shuffle(draws.reshape(MACHINES, PICTURES, PHOTOCELLS)).swapaxes(0, 1)
    rank = rank.reshape(PICTURES, MACHINES, SIDE, SIDE)
    bright = round(lit * PHOTOCELLS)
    moved = (rank >= round(lost * bright)) & (rank < bright + round(gained * (PHOTOCELLS - bright)))
    first, second = fire(plugboard, rank < bright), fire(plugboard, moved)
    return float(first.mean()), float(second[first].mean()) if first.any() else None


@dataclass(frozen=True)
class Figure11:
    """Square against circle, with the paper's own figures. It is theory, not a run."""

    pa: float = 0.05
    pc_alike: float = 0.09
    pc_unlike: float = 0.06
    sigma_alike: float = 0.045
    sigma_unlike: float = 0.030

    def chance(self, units: int, stimuli: float) -> float:
        """Of a right answer to a new stimulus, after so many of each kind; infinity is allowed."""
        variance = self.sigma_alike**2 + self.sigma_unlike**2
        overlap = sum(pc - pc**2 for pc in (self.pc_alike, self.pc_unlike))
        c1 = self.pc_alike - self.pc_unlike
        c3 = (1 / self.pa - 1) / (units - 1) * variance
        c4 = (overlap - variance) / (self.pa * units)
        some_unit_fires = 1 - (1 - self.pa) ** units
        return float(some_unit_fires * (1 + erf(c1 / sqrt(2 * (c3 + c4 / stimuli)))) / 2)


PRINTED_LIMITS = {100: 0.887, 200: 0.964, 500: 0.998}
"""Fig. 11's limits as the paper prints them, by the number of A-units in a source set."""
