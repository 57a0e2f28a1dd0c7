from itertools import product
from math import comb, inf

import pytest

from simulator.mark1 import theory


@pytest.mark.parametrize(
    ("wiring", "expected"), [((10, 0, 5), 0.6230), ((7, 3, 1), 0.8281), ((5, 5, 1), 0.3770)]
)
def test_pa_at_half_the_retina(wiring, expected):
    assert theory.pa(*wiring, 0.5) == pytest.approx(expected, abs=5e-5)


def test_pc_for_stimuli_that_do_not_overlap():
    assert theory.pc(7, 3, 1, 0.5, 1, 1) == pytest.approx(0.7925, abs=5e-5)
    assert theory.pc(5, 5, 1, 0.2, 1, 0.25) == pytest.approx(0.2371, abs=5e-5)


def test_pc_is_the_papers_sixfold_sum():
    def chance(n, k, p):
        return comb(n, k) * p**k * (1 - p) ** (n - k)

    x, y, threshold, lit, lost, gained = 4, 3, 1, 0.3, 0.4, 0.15
    total = sum(
        chance(x, e, lit) * chance(y, i, lit) * chance(e, le, lost) * chance(i, li, lost)
        * chance(x - e, ge, gained) * chance(y - i, gi, gained)
        for e, i in product(range(x + 1), range(y + 1))
        for le, li in product(range(e + 1), range(i + 1))
        for ge, gi in product(range(x - e + 1), range(y - i + 1))
        if e - i >= threshold and e - i - le + li + ge - gi >= threshold
    )  # fmt: skip
    expected = total / theory.pa(x, y, threshold, lit)
    assert theory.pc(x, y, threshold, lit, lost, gained) == pytest.approx(expected)


@pytest.mark.parametrize(("units", "limit"), [(100, 0.892), (200, 0.964), (500, 0.998)])
def test_the_limits_of_figure_11(units, limit):
    assert theory.Figure11().chance(units, inf) == pytest.approx(limit, abs=5e-4)
    assert theory.PRINTED_LIMITS[units] == pytest.approx(limit, abs=0.0051)


@pytest.mark.parametrize(
    "case", [(10, 0, 5, 0.5), (7, 3, 1, 0.5), (5, 5, 1, 0.2), (30, 30, 2, 0.1)]
)
def test_the_machine_agrees_with_the_formulas(perceptron, case):
    names = ("--excitatory", "--inhibitory", "--threshold", "--lit")
    found = perceptron("theory", "--json", *sum(zip(names, case, strict=True), ())).json
    for name in ("pa", "pc"):
        assert found[f"{name}_measured"] == pytest.approx(found[f"{name}_formula"], abs=0.005)
        assert found[f"{name}_measured"] != found[f"{name}_formula"]


def test_pc_is_undefined_when_nothing_fires(perceptron):
    found = perceptron("theory", "--threshold", 11, "--json").json
    assert (found["pa_measured"], found["pc_formula"], found["pc_measured"]) == (0, None, None)
    assert "0.887" in perceptron("theory", "--threshold", 11).out


@pytest.mark.parametrize("words", [("--lit", "1.5"), ("--lit", "nan"), ("--excitatory", "-1")])
def test_impossible_values_are_refused(perceptron, words):
    assert words[0].strip("-") in perceptron("theory", *words).refusal
