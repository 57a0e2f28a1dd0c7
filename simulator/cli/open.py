"""perceptron open: the machine on screen."""

import argparse
from pathlib import Path

from cards.files import check_free
from simulator.cli import options
from simulator.cli.output import add_force, say
from simulator.cli.screen import add_look, need_terminal, show
from simulator.experiments.run import Run
from simulator.replay import mark1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_experiment(parser, default="left-right")
    options.add_decks(parser)
    options.add_machine(parser)
    parser.add_argument("--record", type=Path, metavar="FILE", help="save a recording on quitting")
    add_force(parser)
    add_look(parser)


def main(args: argparse.Namespace) -> int:
    if args.record:
        check_free(args.record, args.force)
    run = Run(options.chosen_experiment(args), *options.chosen_decks(args))
    need_terminal(f"run {args.experiment}")
    if args.machine == "704":
        from simulator.ui.console.panel import ConsolePanel

        status = show(args, ConsolePanel(run))
        results = [run.complete("704")] if args.record else []
    else:
        from simulator.ui.mark1.panel import Mark1Panel

        panel = Mark1Panel(run)
        status = show(args, panel)
        results = panel.session.results() if args.record else []
    if results:
        mark1.save(args.record, results, args.force)
        say(f"Saved {args.record}")
    return status
