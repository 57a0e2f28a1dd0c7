"""The ways from one panel to another. The app imports this only when a menu is opened."""

from functools import partial

from simulator.experiments.experiment import load_experiment
from simulator.experiments.lessons import bundled_lessons, load_lesson
from simulator.experiments.run import History, Run
from simulator.replay.verify import Replay
from simulator.ui.bench import WatchScreen, open_lesson
from simulator.ui.console.panel import ConsolePanel
from simulator.ui.mark1.panel import Mark1Panel
from simulator.ui.panel import Choice, Host, Panel
from simulator.ui.sweep import SweepPanel

_ROOMS = (
    ("The Mark I", Mark1Panel),
    ("Was it luck? Try a thousand wirings", SweepPanel),
    ("Run it on the IBM 704", ConsolePanel),
)


def elsewhere(host: Host, panels: list[Panel]) -> list[Choice]:
    """The menu's ways to the other rooms. They take the experiment that is on the Mark I."""
    histories = [panel.session.history for panel in panels if isinstance(panel, Mark1Panel)]
    runs = [history for history in histories if isinstance(history, Run)]

    def visit(room: type[Mark1Panel | SweepPanel | ConsolePanel]) -> None:
        decks = runs[-1].decks if runs else ()
        host.open(room(Run(runs[-1].experiment if runs else load_experiment("left-right"), *decks)))

    return [
        *(
            Choice(name, partial(visit, room))
            for name, room in _ROOMS
            if type(panels[-1]) is not room
        ),
        Choice("The single neuron...", partial(_choose_lesson, host)),
    ]


def _choose_lesson(host: Host) -> None:
    choices = [
        Choice(f"{name:<20}{load_lesson(name).title}", partial(open_lesson, host, name))
        for name in bundled_lessons()
    ]
    host.choose("Lessons", choices)


def replay_panel(replay: Replay) -> Mark1Panel | WatchScreen:
    if isinstance(replay.subjects[0], History):
        return Mark1Panel(*replay.subjects)
    return WatchScreen(replay.subjects[0])
