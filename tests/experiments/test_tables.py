import contextlib
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cards.errors import InputError
from simulator.experiments.lessons import load_lesson
from simulator.experiments.tables import load_table


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "class.csv"

    def load(text, *lesson, **options):
        path.write_bytes(text.encode())
        return load_table(path, *lesson, **options)

    return load


def contents(lesson):
    return [([float(x) for x in case.inputs], *case.wanted) for case in lesson.cases]


@pytest.mark.parametrize(
    "text",
    [
        "1.5,1200,1\n-2,3,0\n0.25,4,1\n",
        "1.5,1200,1.0\n-2,3,-1\n0.25,4,+1\n",
        "\ufeffa,b,ok\r\n1.5,1200,Yes\r\n\r\n-2,3,no\r\n0.25,4,YES \r\n,,\r\n",
        "sep=;\na;b;bestanden\n1,5;1.200;ja\n−2;3;nein\n25%;4;ja\n",
        "Class 4b;;\n;;\na;b;ok\n1,5;1 200;pass\n-2;3;fail\n0,25;4;pass\n",
        'a,b,ok\n1.5,"1,200",TRUE\n-2,3,FALSE\n2.5e-1,4,TRUE\n',
        'a,b,ok\n"1,5",1200,y\n-2,3,n\n"0,25",4,y\n',
        "who\ta\tb\tpassed\nAnn\t1.5\t1200\tpassed\nBo\t-2\t3\tfailed\nCy\t1/4\t4\tpassed\n",
        ",a,b,ok\n0,1.5,1200,1\n1,-2,3,0\n2,0.25,4,1\n",
        "No,a,b,ok,\n1,1.5,1200,1,\n2,-2,3,0,\n3,0.25,4,1,\n",
        "label,a,b\n1,1.5,1200\n0,-2,3\n1,0.25,4\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(table, text):
    assert contents(table(text)) == [([1.5, 1200], True), ([-2, 3], False), ([0.25, 4], True)]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("a,b,c\n1,2,y\n\n3,oops,n\n", r"row 4, column 2 \(b\): 'oops' is not a number"),
        ("x,1,1\n0,0,0\n0,1,0\n", "row 1, column 1: 'x' is not"),
        ("oops,yes\n1,yes\n2,no\n", "row 1, column 1: 'oops' is not"),
        (",,go\n1,1,go\n2,2,stay\n", "row 1, column 1: the cell is empty"),
        ("a,c\n1,yse\n2,no\n3,yes\n", "row 2, column 2 .*'yse' is a third answer"),
        ("a,b,c\n1,2,y\n3,4\n5,6,n\n", "row 3, column 3 .*missing"),
        ("a,b,c\n1,5,2,5,y\n3,5,4,5,n\n", "row 2, column 4: .*more cells"),
        ("a;c\n1.200;y\n3;n\n", "row 2, column 1 .*two ways"),
        ("a,b,c\n$1,1,y\n$2,2,n\n", r"row 2, column 1 .*'\$1' is not"),
        ("a,c\n1e300,y\n3,n\n", "row 2, column 1 .*too large"),
        ("a,c\n1,y\n2,y\n", "needs two answers"),
        ("a,b,c\n", "two rows"),
        ("", "no table"),
    ],
)
def test_a_fault_is_named_by_row_and_column(table, text, complaint):
    with pytest.raises(InputError, match=rf"class\.csv.*{complaint}"):
        table(text)


def test_options_settle_what_the_file_leaves_open(table):
    text = "kind;size;note\nant;1.200;x\nbee;3;x\ncat;4;x\n"
    options = {"label": "Kind", "fires_for": "BEE", "ignore": ["3"]}
    lesson = table(text, decimal="comma", **options)
    assert contents(lesson) == [([1200], False), ([3], True), ([4], False)]
    assert lesson.answers == ("not bee", "bee")
    assert table(text, decimal="point", **options).cases[0].inputs == (Fraction(6, 5),)


def test_a_lesson_lends_its_words_answers_and_weights(table):
    lesson = table(
        "Rainy,sunny,winter,take it\nsunny,cloudy,summer,leave it", load_lesson("umbrella")
    )
    assert contents(lesson) == [([1, 0, 0], True), ([0, 0.5, 1], False)]
    assert lesson.neurons == load_lesson("umbrella").neurons


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*'10,,;\n\n."%/ -\0', "yes", "a", "1,0\n", "2,1\n"]), max_size=25))
def test_any_text_is_a_table_or_is_refused(table, pieces):
    with contextlib.suppress(InputError):
        assert {case.wanted for case in table("".join(pieces)).cases} == {(True,), (False,)}
