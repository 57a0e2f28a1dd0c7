"""perceptron kiosk: the unattended museum exhibit."""

import argparse
from pathlib import Path

from cards.errors import InputError
from simulator.cli import keeper
from simulator.cli.output import add_force, say
from simulator.cli.screen import add_look, look_options, need_terminal
from simulator.ui.kiosk import rehearsal
from simulator.ui.kiosk.exhibit import Exhibit
from simulator.ui.kiosk.plan import BUNDLED, load_plan


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        'Only the staff exit ends it. Unless the file sets another, type "closing time".'
    )
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="a curator's TOML file")
    add("--check", action="store_true", help="try every scene and file, without opening")
    add("--example", action="store_true", help="print the bundled curator's file, to copy")
    add("--language", metavar="NAME", help="en, fr, or a language file")
    add("--film", type=Path, metavar="FILE", help="save one round of the exhibit as a GIF")
    add("--child", choices=["terminal", "browser"], help=argparse.SUPPRESS)
    add("--log", type=Path, help=argparse.SUPPRESS)
    add_force(parser)
    add_look(parser)


def main(args: argparse.Namespace) -> int:
    if args.child:
        return _as_child(args)
    if args.example:
        print(BUNDLED.read_text(encoding="utf-8"), end="")
        return 0
    plan = load_plan(args.file, args.language)
    look = plan.look(args.theme, args.reduced_motion)
    if args.check:
        faults = rehearsal.faults(plan, look) + rehearsal.log_faults(plan)
        say(*faults or [f"All {len(plan.settings.scenes)} scenes and the visitor's card work."])
        return 1 if faults else 0
    if args.film:
        if args.film.suffix.lower() != ".gif":
            raise InputError(f"{args.film}: a film's name must end in .gif")
        rehearsal.film(plan, look, args.film, args.force)
        return 0
    need_terminal("kiosk --check")
    keeper.keep_running(child_command(args, "terminal"), plan.log)
    return 0


def child_command(args: argparse.Namespace, place: str) -> list[str]:
    """The command for the exhibit itself. Any fault is told now, while staff can see it."""
    plan = load_plan(args.file, args.language)
    for fault in rehearsal.faults(plan, plan.look()):
        raise InputError(fault)
    language = [f"--language={args.language}"] if args.language else []
    options = [f"--child={place}", f"--log={plan.log}", *language, *look_options(args)]
    return keeper.ourselves("kiosk", *options, plan.path.absolute())


def _as_child(args: argparse.Namespace) -> int:
    with keeper.in_public(args.log):
        from simulator.ui.locked import KioskApp

        plan = load_plan(args.file, args.language)
        staff_exit = plan.settings.staff_exit if args.child == "terminal" else None
        look = plan.look(args.theme, args.reduced_motion)
        app = KioskApp(Exhibit(plan), look, staff_exit, keeper.watchdog())
        app.run()
        if app.fault:
            raise app.fault
    return keeper.STAFF_EXIT if app.closed_by_staff else 1
