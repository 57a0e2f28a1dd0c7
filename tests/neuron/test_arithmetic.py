import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cards.errors import InputError
from simulator.neuron.numbers import parse, written
from simulator.neuron.unit import Neuron


@pytest.mark.parametrize(
    ("text", "value"),
    [("0.1", (1, 10)), (" -1/3 ", (-1, 3)), ("−⅔", (-2, 3)), ("2E-3", (1, 500)), (".5", (1, 2))],
)
def test_numbers_are_read_as_on_paper(text, value):
    assert parse(text) == Fraction(*value)


@pytest.mark.parametrize(
    "text", ["", "nan", "inf", "1/0", "1,5", "1e308", "1e-300", "1e999999999", "9" * 5000, "1½"]
)
def test_other_text_is_refused(text):
    with pytest.raises(InputError):
        parse(text)


@given(st.fractions(-(10**12), 10**12, max_denominator=10**7))
def test_a_number_is_written_exactly_or_marked_as_rounded(value):
    text = written(value)
    if text.startswith("~"):
        assert float(text[1:]) == pytest.approx(value, rel=1e-5)
    else:
        assert parse(text) == value


def output(z, activation, **convention):
    return Neuron((Fraction(1),), activation=activation, **convention).respond((z,)).output


def test_a_sum_on_the_threshold_follows_the_convention():
    assert [output(Fraction(0), name) for name in ("step", "sign")] == [0, -1]
    assert [output(Fraction(0), n, fires_at_threshold=True) for n in ("step", "sign")] == [1, 1]


def test_tenths_add_up_exactly():
    neuron = Neuron((parse("0.1"), parse("0.2")), parse("-0.3"))
    assert neuron.respond((1, 1))[1:3] == (0, False)


@given(st.fractions(-60, 60, max_denominator=1000))
def test_the_curves_match_the_math_library(z):
    assert output(z, "sigmoid") == pytest.approx(1 / (1 + math.exp(-z)), abs=1e-15)
    assert output(z, "tanh") == pytest.approx(math.tanh(z), abs=1e-15)
    assert output(z, "relu") == max(z, 0)


def test_huge_sums_saturate():
    assert [output(Fraction(z), "sigmoid") for z in (-(10**40), 10**40)] == [0, 1]
