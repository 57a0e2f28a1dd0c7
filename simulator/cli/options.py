"""The options that choose and alter an experiment, which several commands share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from cards.errors import InputError
from simulator.cli.output import progress
from simulator.experiments.experiment import Experiment, load_experiment

if TYPE_CHECKING:
    from retina.field import Stimulus

    Deck = list[Stimulus] | None


def add_experiment(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    parser.add_argument(
        "experiment",
        metavar="EXPERIMENT",
        nargs="?" if default else None,
        default=default,
        help="a bundled name (see `perceptron list`) or a TOML file",
    )
    parser.add_argument("--seed", type=int, metavar="N", help="chooses the wiring and the deal")
    parser.add_argument("--trials", type=int, metavar="N", help="how many training cards")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change any setting of the experiment file; may be repeated",
    )


def add_decks(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--deck", type=Path, metavar="PATH", help="learn from a folder, ZIP or deck file"
    )
    parser.add_argument("--test-deck", type=Path, metavar="PATH", help="test on these cards")


def add_machine(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--machine",
        type=str.lower,
        choices=["mark1", "704"],
        default="mark1",
        help="which to run on",
    )


def split_setting(text: str, option: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"{option} {text}: write it as KEY=VALUE")
    return key.strip(), value.strip()


def chosen_experiment(args: argparse.Namespace) -> Experiment:
    settings: dict[str, object] = dict(split_setting(text, "--set") for text in args.set)
    given = {"seed": args.seed, "trials": args.trials}
    settings |= {key: value for key, value in given.items() if value is not None}
    return load_experiment(args.experiment).changed(settings)


def chosen_decks(args: argparse.Namespace) -> "tuple[Deck, Deck]":
    return _load(args.deck), _load(args.test_deck)


def _load(path: Path | None) -> "Deck":
    if path is None:
        return None
    from retina.decks import load_deck  # Pillow is loaded only for those who bring cards.

    with progress("Reading cards") as report:
        return load_deck(path, report)
