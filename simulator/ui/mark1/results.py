"""The instruments that show how it is going: what is learned, the curve, printer and verdict."""

from collections import Counter

import numpy as np

from retina.field import PHOTOCELLS, SIDE
from simulator.experiments.experiment import Experiment
from simulator.experiments.machine import Machine
from simulator.experiments.records import Test, Trial
from simulator.experiments.result import mark, notches
from simulator.ui.canvas import BOLD, Canvas, Rect, wrap
from simulator.ui.chart import Chart
from simulator.ui.look import Ink
from simulator.ui.mark1.instruments import poles
from simulator.ui.mark1.narration import WORKINGS, spoken
from simulator.ui.mark1.player import Player, Stage
from simulator.ui.pixels import large, value_map


def paint_learned(canvas: Canvas, area: Rect, machine: Machine) -> None:
    """The first R-unit's values, traced back along their wires to the photocells."""
    plugboard, units = machine.plugboard, machine.source_sets.sizes[0]
    signs = np.where(np.arange(len(plugboard.wires)) < plugboard.excitatory, 1, -1)[:, None]
    weights = signs * (machine.values * ~plugboard.pulled)[:units]
    traced = np.bincount(plugboard.wires[:, :units].ravel(), weights.ravel(), PHOTOCELLS)
    note = "R1: " * (machine.r_units > 1) + "-{} +{}".format(*poles(canvas, machine))
    title = "WHAT IT HAS LEARNED" if area.width > 22 else "WHAT IT LEARNED"
    value_map(canvas, canvas.frame(area, title, note), traced.reshape(SIDE, SIDE))


def paint_curve(canvas: Canvas, area: Rect, player: Player) -> None:
    session = player.session
    learned = player.stage == Stage.REINFORCEMENT or player.tests is not None
    trials, scores = session.curve(player.trial - (not learned))
    title = "SCORE ON SEEN CARDS" if session.history.seen else "SCORE ON UNSEEN CARDS"
    note = canvas.say("now {score}%", score=round(scores[-1]))
    inside = canvas.frame(area, title if area.width > 25 else "TEST SCORE", note)
    chart = Chart(canvas, inside.columns(None, 1)[0], session.last_trial, canvas.say("trials"))
    labels = Counter(card.label for card in session.history.test_deck(player.moment.after))
    guessing = 100 * max(labels.values(), default=0) / max(1, labels.total())
    chart.level(guessing, canvas.say("guessing") if inside.width > 25 else "")
    chart.line(trials, scores)


def paint_printer(canvas: Canvas, area: Rect, player: Player) -> None:
    paper = canvas.frame(area, "PRINTER")
    printed = player.trial - (player.stage < Stage.RESPONSE)
    lines: list[Trial | Test] = [
        *player.session.history.logbook.trials[max(0, printed - paper.height) : printed]
    ]
    lines += (player.tests or [])[max(0, player.tested - paper.height - 1) : player.tested]
    machine = player.moment.after
    width = min(max(4, *(len(spoken(canvas.look, label)) for label in machine.labels)), 12)
    headings = [canvas.look.word(word) for word in ("TRIAL", "CARD", "SAID", "SUM")]
    head, paper = paper.rows(1, None)
    canvas.fill(head, Ink.PAPER_BAND)
    _print(canvas, head, width, [*headings[:3], "", headings[3]], Ink.PAPER_INK | BOLD)
    canvas.fill(paper, Ink.PAPER)
    for row, line in enumerate(lines[-paper.height :] if paper.height else []):
        canvas.fill(paper.row(row), Ink.PAPER if line.number % 2 else Ink.PAPER_BAND)
        judged = mark(line.response, line.label)
        fields = [
            f"T{line.number}" if isinstance(line, Test) else str(line.number),
            spoken(canvas.look, line.label),
            spoken(canvas.look, line.response),
            {"ok": "", "": "", "wrong": "✗"}[judged],
            " ".join(map(notches, line.sums)),
        ]
        ink = Ink.PAPER_RED if judged == "wrong" else Ink.PAPER_INK
        _print(canvas, paper.row(row), width, fields, ink)


def _print(canvas: Canvas, area: Rect, width: int, fields: list[str], ink: int) -> None:
    gap = 1 + (area.width > 36)
    digits = 7 if area.width > 40 else 5
    cells = area.columns(digits + gap - 1, width, width, 1, None, gap=gap)
    for place, (cell, field) in enumerate(zip(cells, fields, strict=True)):
        if place < 4 or cell.width >= 7:
            canvas.text(cell, field, ink, "left" if place else "right")


def paint_verdict(canvas: Canvas, area: Rect, player: Player) -> None:
    tests = player.tests or []
    inside = canvas.frame(area, "THE TEST", ink=Ink.LAMP).inset(1)
    score = f"{player.moment.after.correct(tests)}/{len(tests)}"
    top, bottom = inside.centred(inside.width, 11).rows(None, 1 + (inside.height > 6))
    large(canvas, top, score, Ink.LAMP)
    seen = player.session.history.seen
    words = "correct, on cards it has seen" if seen else "correct, on cards it never saw"
    canvas.text(bottom.row(-1), canvas.say(words), Ink.TEXT, "centre")


def paint_record(canvas: Canvas, area: Rect, experiment: Experiment) -> None:
    """What is history here, and what is ours."""
    word = canvas.look.word
    passages = [(account.heading, account.text) for account in experiment.accounts]
    inside = canvas.frame(area, experiment.standing.upper()).inset(1)
    extras = [("", experiment.caption), ("Source", experiment.source), ("How it works", WORKINGS)]

    def height(passages: list[tuple[str, str]]) -> int:
        return sum(bool(head) + len(wrap(word(text), inside.width)) for head, text in passages)

    for extra in extras:
        if extra[1] and (
            not passages or height([*passages, extra]) + len(passages) <= inside.height
        ):
            passages.insert(len(passages) if extra[0] else 0, extra)
    lines = height(passages)
    gap = int(lines + len(passages) - 1 <= inside.height)
    for heading, text in passages:
        if heading:
            canvas.text(inside, word(heading), Ink.LAMP | BOLD)
            inside = inside.rows(1, None)[1]
        inside = canvas.paragraph(inside, word(text)).rows(gap, None)[1]
