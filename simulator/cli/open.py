"""perceptron open: the machine on screen."""

import argparse
import time
from contextlib import suppress
from pathlib import Path

from cards.errors import InputError
from simulator.cli import options
from simulator.cli.screen import add_look, need_terminal, show
from simulator.experiments.run import Run
from simulator.experiments.session import Session
from simulator.replay import mark1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_run(parser, default="left-right")
    add_look(parser)


def main(args: argparse.Namespace) -> int:
    run = options.chosen_run(args)
    need_terminal(f"run {args.experiment}")
    if args.machine == "704":
        from simulator.ui.console.panel import ConsolePanel

        panel = ConsolePanel(run)
        if args.record:  # Nothing at the console changes the job, so it is recorded whole.
            mark1.save(args.record, [run.until(0).complete("704")], args.force)
        return show(args, panel)
    return _open_mark1(args, run)


def _open_mark1(args: argparse.Namespace, run: Run) -> int:
    from simulator.ui.mark1.panel import Mark1Panel

    panel = Mark1Panel(run)
    panel.player.news = " ".join(run.remarks)
    if not args.record:
        return show(args, panel)
    recorder = _Recorder(args.record, panel.session, args.force)
    try:
        return show(args, panel, recorder.keep_up)
    finally:
        mark1.save(args.record, panel.session.results(), force=True)


class _Recorder:
    """Saves as the session goes, so that a closed window or a power cut costs next to nothing."""

    def __init__(self, path: Path, session: Session, force: bool) -> None:
        mark1.save(path, session.results(), force)
        self._path, self._session, self._saved, self._rest_until = (
            path,
            session,
            session.extent,
            0.0,
        )

    def keep_up(self) -> None:
        start = time.monotonic()
        if self._session.extent != self._saved and start > self._rest_until:
            # A full disk must not end the session; the last save, on quitting, reports it.
            with suppress(InputError):
                mark1.save(self._path, self._session.results(), force=True)
            self._saved = self._session.extent
            # A long recording is slow to write, and is written less often.
            self._rest_until = start + 20 * (time.monotonic() - start)
