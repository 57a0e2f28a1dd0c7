"""The learning rule: after a wrong answer, w += rate · y · x and b += rate · y, with y = ±1.

The arithmetic is exact. It is done on whole numbers, with everything multiplied by a common
denominator, because a class's table may have thousands of rows.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from operator import add, mul
from typing import NamedTuple

import numpy as np

from simulator.neuron.lesson import Case
from simulator.neuron.numbers import common_denominator, scaled
from simulator.neuron.unit import Neuron


class Progress(NamedTuple):
    shown: int = 0
    """Cases shown so far, counted through all the passes."""
    corrections: int = 0


class Examples:
    """The cases that have a right answer."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self.cases = [case for case in cases if case.wanted]
        self.scale = common_denominator(x for case in self.cases for x in case.inputs)
        self.rows = [self._row(case) for case in self.cases]
        """y · x for each case, in whole numbers. The bias is a weight whose input is always 1."""
        self.matrix = np.array(self.rows, object)
        self.wanted = np.array([case.wanted[0] for case in self.cases])

    def _row(self, case: Case) -> list[int]:
        row = [*scaled(case.inputs, self.scale), self.scale]
        return row if case.wanted[0] else [-x for x in row]

    def needed(self, neuron: Neuron) -> list[int]:
        """The least y · sum that is right: 0 where a tie goes the wanted way, else 1."""
        needed: list[int] = (self.wanted != neuron.fires_at_threshold).astype(int).tolist()
        return needed

    def right(self, neuron: Neuron) -> list[bool]:
        weights, _ = _whole_weights(neuron, Fraction(1))
        right: list[bool] = (self.matrix.dot(weights) >= self.needed(neuron)).tolist()
        return right


def _whole_weights(neuron: Neuron, step: Fraction) -> tuple[list[int], int]:
    """The weights and then the bias less the threshold, in units of `step` / the second result."""
    values = [value / step for value in (*neuron.weights, neuron.bias - neuron.threshold)]
    scale = common_denominator(values)
    return scaled(values, scale), scale


def train(
    neuron: Neuron, examples: Examples, rate: Fraction, start: Progress, until: int, most: int
) -> tuple[Neuron, Progress]:
    """Go round the cases until all are right, `until` have been shown, or `most` corrected."""
    step = rate / examples.scale
    weights, gain = _whole_weights(neuron, step)
    rows, needed, count = examples.rows, examples.needed(neuron), len(examples.rows)
    last_correction, corrections = start.shown, 0
    for shown in range(start.shown + 1, until + 1):
        case = (shown - 1) % count
        if sum(map(mul, weights, rows[case])) < needed[case]:
            change = rows[case] if gain == 1 else [gain * x for x in rows[case]]
            weights = list(map(add, weights, change))
            last_correction, corrections = shown, corrections + 1
            if corrections == most:
                break
        elif shown - last_correction == count:
            shown = last_correction
            break
    *learned, bias = (weight * step / gain for weight in weights)
    neuron = replace(neuron, weights=tuple(learned), bias=bias + neuron.threshold)
    return neuron, Progress(shown, start.corrections + corrections)
