import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator import api
from tests import plain_checker

RECORDINGS = sorted((Path(__file__).parents[1] / "recordings").glob("*.jsonl"))


@pytest.mark.parametrize("path", RECORDINGS, ids=lambda path: path.stem)
def test_recorded_trials_replay(path):
    api.assert_replays(path)
    if not path.stem.startswith("neuron"):
        plain_checker.check(path)


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    path = tmp_path_factory.mktemp("replay") / "run.jsonl"
    api.run("left-right", record=path, units=128, test_cards=10)
    return path.read_text()


@pytest.fixture
def replay(perceptron, tmp_path):
    def call(content):
        if isinstance(content, list):
            content = "".join(json.dumps(line) + "\n" for line in content)
        (tmp_path / "edited.jsonl").write_bytes(content.encode())
        return perceptron("replay", tmp_path / "edited.jsonl")

    return call


@pytest.fixture
def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_changed_response_is_named_with_expected_and_found(replay, lines):
    true = lines[17]["response"]
    lines[17]["response"] = lines[30]["response"] = "up"
    outcome = replay(lines)
    assert outcome.status == 1
    assert f'trial 17 differs in response: expected "up", found "{true}"' in outcome.out


@pytest.mark.parametrize(
    ("line", "field", "value", "where"),
    [
        (9, "stimulus", "f" * 20 + "0" * 80, "trial 9"),
        (9, "sums", [7], "trial 9"),
        (9, "digest", 7, "trial 9"),
        (1, "taught", "left", "trial 1 "),
        (53, "response", "up", "test card 3"),
        (-2, "test_correct", 11, "the score"),
    ],
)
def test_other_changes_are_caught(replay, lines, line, field, value, where):
    lines[line][field] = value
    outcome = replay(lines)
    assert outcome.status == 1
    assert where in outcome.out


def test_a_wire_that_matters_is_caught(replay, lines):
    lit = plain_checker.photocells(lines[1])
    machine = plain_checker.Machine(lines[0]["setup"])
    unit = next(unit for unit in range(128) if machine.fires(unit, lit))
    lines[0]["setup"]["wiring"][unit][:10] = [lit.index(0)] * 10
    assert "trial 1 differs" in replay(lines).out


@pytest.mark.parametrize("line", [20, 50, 60, 61])
def test_a_missing_line_is_caught(replay, lines, line):
    del lines[line]
    assert replay(lines).status == 1


def test_replay_needs_no_seed(replay, lines):
    lines[0]["setup"]["experiment"]["seed"] = 999
    assert replay(lines).status == 0


@pytest.mark.parametrize(("extra", "padding"), [(0, ""), (40, ""), (40, "\0" * 500)])
def test_a_recording_cut_off_replays_to_its_last_whole_trial(
    replay, text, tmp_path, extra, padding
):
    whole = "".join(text.splitlines(keepends=True)[:13])
    outcome = replay(text[: len(whole) + extra] + padding)
    assert outcome.status == 0
    assert "incomplete; its 12 whole trials" in outcome.out
    with pytest.raises(AssertionError, match="incomplete"):
        api.assert_replays(tmp_path / "edited.jsonl")


def test_a_recording_that_lacks_a_whole_part_is_incomplete(replay, lines):
    lines[0]["parts"] = 2
    assert "incomplete" in replay(lines).out


def test_a_newer_format_is_refused(replay):
    header = {"format": "mark1-perceptron recording", "version": 2, "anything": "new"}
    assert "version 2 is newer" in replay([header]).refusal


def test_a_recording_survives_windows(replay, text):
    assert "all 50 trials" in replay("\ufeff" + text.replace("\n", "\r\n\r\n")).out


@pytest.mark.parametrize(("content", "message"), [("", "empty"), ("hello\n", "not the header")])
def test_other_files_are_refused(replay, content, message):
    assert message in replay(content).refusal


def test_rubbish_after_the_end_is_no_power_cut(replay, text):
    assert "line 64" in replay(text + "{rubbish\n").refusal


def test_damage_in_the_middle_is_named_by_line(replay, text):
    assert "line 8: damaged" in replay(text.replace('"number":7,', '"number":', 1)).refusal


JUNK = st.sampled_from([None, True, -1, 2**70, 1.5, "", "left", "\x1b[2J", [], [[]], [2**70], {}])


@settings(max_examples=150)
@given(data=st.data())
def test_no_edit_brings_a_traceback(tmp_path_factory, text, data):
    lines = [json.loads(line) for line in text.splitlines()]
    lines.insert(5, {"line": "change", "settings": {"threshold": 2}, "pulled": []})
    setup = lines[0]["setup"]
    tables = [lines[0], setup, setup["experiment"], lines[5]["settings"], *lines[4:6], *lines[-3:]]
    table = tables[data.draw(st.integers(0, len(tables) - 1))]
    table[data.draw(st.sampled_from(sorted(table)))] = data.draw(JUNK)
    path = tmp_path_factory.mktemp("junk") / "junk.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    try:
        message = str(api.verify(path))
    except api.InputError as error:
        message = str(error)
    assert message.startswith(str(path))
