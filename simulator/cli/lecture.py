"""perceptron lecture: a talk with the live machine."""

import argparse

from cards.errors import InputError
from simulator.cli.output import say
from simulator.cli.screen import add_look, need_terminal, show
from simulator.ui.canvas import Rect
from simulator.ui.lecture.panel import LecturePanel
from simulator.ui.lecture.script import read_script
from simulator.ui.lecture.slides import fits
from simulator.ui.lecture.talk import Talk
from simulator.ui.look import choose_look
from simulator.ui.panel import SMALLEST

BUNDLED = "perceptron"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "talk", nargs="?", default=BUNDLED, metavar="TALK", help="a bundled name or a Markdown file"
    )
    add("--check", action="store_true", help="find mistakes by line, without opening")
    add("--example", action="store_true", help="print the talk's Markdown, to copy")
    add("--locked", action="store_true", help=argparse.SUPPRESS)
    add_look(parser)


def main(args: argparse.Namespace) -> int:
    if args.example:
        print(read_script(BUNDLED).path.read_text(encoding="utf-8"), end="")
        return 0
    if args.check:
        return _check(Talk(read_script(args.talk)))
    talk = sound_talk(args.talk)
    if args.locked:
        from simulator.ui.locked import LockedApp

        LockedApp(
            LecturePanel(talk, locked=True), choose_look(args.theme, args.reduced_motion)
        ).run()
        return 0
    need_terminal(f"lecture {args.talk} --check")
    return show(args, LecturePanel(talk))


def sound_talk(name: str) -> Talk:
    talk = Talk(read_script(name))
    if talk.mistakes:
        more = len(talk.mistakes) - 1
        raise InputError(talk.mistakes[0] + f" (--check lists {more} more)" * bool(more))
    return talk


def _check(talk: Talk) -> int:
    script, smallest = talk.script, Rect(0, 0, SMALLEST[0], SMALLEST[1] - 2)
    notes = [
        f"{script.path}, line {slide.line}: note: this slide needs a window larger than 80x24"
        for slide in script.slides
        if not fits(slide, smallest)
    ]
    summary = f"No mistakes: {len(script.slides)} slides, {len(talk.steps) - 1} clicks."
    say(*notes, *talk.mistakes or [summary])
    return 1 if talk.mistakes else 0
