"""perceptron replay: check recordings by recomputing them, or watch one."""

import argparse
from dataclasses import asdict
from pathlib import Path

from cards.errors import InputError
from simulator.cli.output import add_json, progress, say, say_json
from simulator.cli.screen import add_look, need_terminal, show
from simulator.replay.verify import Replay, verify


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--watch", action="store_true", help="show the recording on the panel")
    add_json(parser)
    add_look(parser)


def main(args: argparse.Namespace) -> int:
    if args.watch:
        return _watch(args)
    summaries, refusals = [], []
    with progress("Replaying") as report:
        for done, path in enumerate(args.files):
            report(done, len(args.files))
            try:
                summaries.append(_summary(verify(path)))
            except InputError as error:
                refusals.append(error)
    if summaries and not args.json:
        say(*(str(summary["message"]) for summary in summaries))
    if refusals:
        raise refusals[0]
    if args.json:
        say_json(summaries)
    return 0 if all(summary["ok"] for summary in summaries) else 1


def _summary(replay: Replay) -> dict[str, object]:
    return {
        "file": str(replay.path),
        "ok": replay.ok,
        "complete": replay.complete,
        "trials": replay.trials,
        "difference": replay.difference and asdict(replay.difference),
        "message": str(replay),
    }


def _watch(args: argparse.Namespace) -> int:
    if len(args.files) > 1:
        raise InputError("--watch shows one recording at a time")
    if args.json:
        raise InputError("--watch does not go with --json")
    need_terminal("replay FILE")
    with progress("Replaying"):
        replay = verify(args.files[0])
    if not replay.ok:
        say(str(replay))
        return 1
    from simulator.ui.places import replay_panel

    status = show(args, replay_panel(replay))
    say(str(replay))
    return status
