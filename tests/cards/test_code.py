import pytest
from hypothesis import given
from hypothesis import strategies as st

from cards.code import CODE_026, CODE_029, UNKNOWN, punch_text, punchable, read_text
from cards.errors import InputError


def test_the_026_punches_zone_and_digit_rows_as_published():
    assert punch_text("AIJRSZ/09+-=.$,()").columns[:17] == (
        *(0o4400, 0o4001, 0o2400, 0o2001, 0o1200, 0o1001, 0o1400, 0o1000, 0o0001),
        *(0o4000, 0o2000, 0o0102, 0o4102, 0o2102, 0o1102, 0o1042, 0o4042),
    )


def test_no_two_characters_share_their_holes():
    assert len(set(CODE_026.values())) == len(CODE_026) == 48
    assert len(set(CODE_029.values())) == len(CODE_029) == 63


@given(st.text(sorted(CODE_026), max_size=80))
def test_what_is_punched_reads_back(text):
    assert read_text(punch_text(text.lower()).columns) == text.ljust(80)


def test_one_column_peculiar_to_the_029_changes_the_reading_of_the_shared_ones():
    assert read_text([0o4000, 0o0102]) == "+="
    assert read_text([0o4000, 0o0102, 0o4022, 0o2022]) == "&#()"


def test_holes_that_mean_nothing_are_shown_as_such():
    assert read_text([0o7777, 0o4400]) == UNKNOWN + "A"


@pytest.mark.parametrize(("text", "column"), [("AB?", 3), ("ß", 1), ("A" * 81, 81)])
def test_what_cannot_be_punched_is_refused_by_column(text, column):
    with pytest.raises(InputError, match=f"column {column}:"):
        punch_text(text)


@given(st.text())
def test_any_text_can_be_made_punchable(text):
    assert set(punchable(text)) <= set(CODE_026)


def test_accents_are_dropped_and_other_signs_starred():
    assert punchable("côté_gauche?") == "COTE GAUCHE*"
