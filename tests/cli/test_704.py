import pytest

from cards.code import punch_text
from cards.deck_files import read_deck_file, write_deck_file

COPIER = """\
       REM PRINT EACH CARD. WITH SWITCH 2 DOWN, PUNCH IT INSTEAD.
NEXT   RCD
       LXA N,1
       CPY CARD+24,1
       TXI *-1,1,-1
       HTR NEXT
       SWT 2
       TRA *+3
       WPU
       TRA *+2
       WPR
       LXA N,1
       CPY CARD+24,1
       TIX *-1,1,1
       TRA NEXT
N      DEC 24
CARD   BSS 24
       END NEXT
"""
SMALL = ("--trials", 5, "--set", "test_cards=4", "--set", "units=64")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "copy.sap").write_text(COPIER)
    write_deck_file(tmp_path / "data.dck", [punch_text("HELLO 704")])
    return tmp_path


@pytest.mark.parametrize("deck", ["copy.crd", "copy.cbn", "copy.dck"])
def test_assemble_then_boot(perceptron, deck):
    assert (
        "00000  076200000321  NEXT   RCD"
        in perceptron("704", "assemble", "copy.sap", "-o", deck).out
    )
    ran = perceptron("704", "run", deck, "data.dck")
    assert (ran.status, ran.out.split("\n")[0]) == (0, "HELLO 704")
    assert "Halted at 00004" in ran.out


def test_switches_and_the_punch(perceptron, folder):
    ran = perceptron(
        "704", "run", "copy.sap", "data.dck", "--switch", 2, "--punch", "out.dck", "--json"
    )
    assert (ran.json["printout"], ran.json["punched"]) == ([], ["HELLO 704"])
    assert read_deck_file(folder / "out.dck") == [punch_text("HELLO 704")]


def test_nothing_is_overwritten(perceptron, folder):
    assemble = "704", "assemble", "copy.sap"
    assert "--force" in perceptron(*assemble, "--out", "new.crd", "--listing", "data.dck").refusal
    assert "their own" in perceptron(*assemble, "--listing", "copy.sap", "--force").refusal
    assert sorted(path.name for path in folder.iterdir()) == ["copy.sap", "data.dck"]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("TRA *", "limit of 5,000 instructions"),
        ("RTB 3", "tape 3"),
        ("OCT 77400100005", "not an instruction"),
        ("RCD\n TRA *-1", "hopper is empty"),
        ("AXT 1,1", "bad.sap, line 1"),
    ],
)
def test_a_program_that_goes_wrong_gets_one_line(perceptron, folder, line, complaint):
    (folder / "bad.sap").write_text(f" {line}\n END\n")
    assert complaint in perceptron("704", "run", "bad.sap", "--limit", 5000).refusal


def test_a_deck_with_no_program_does_not_pass_for_a_success(perceptron):
    assert "data.dck" in perceptron("704", "run", "data.dck").refusal


def test_a_punched_deck_boots_and_prints_the_mark_is_answers(perceptron):
    perceptron("704", "deck", "press-1958", *SMALL, "--out", "press.crd")
    printout = perceptron("704", "run", "press.crd", "--json").json["printout"]
    expected = perceptron("run", "press-1958", *SMALL, "--json").json
    assert [line.split()[3] for line in printout[3:8]] == expected["responses"]
    assert " ".join(printout[-11:]).split() == list(map(str, expected["values"]))


def test_run_on_the_704_says_whose_program_it_is_and_how_long_it_would_take(perceptron):
    ran = perceptron("run", "left-right", *SMALL, "--machine", "704", "--record", "run.jsonl")
    assert "Rosenblatt's was not found" in ran.out
    assert "A real 704 would have taken about" in ran.out
    assert perceptron("replay", "run.jsonl").status == 0


def test_our_own_program_can_be_listed(perceptron):
    assert "THIS IS THE LEARNING" in perceptron("704", "assemble", "perceptron").out
