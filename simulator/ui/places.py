"""The ways from one panel to another. Each is imported when asked for, to keep start-up quick."""

from functools import partial

from simulator.experiments.experiment import load_experiment
from simulator.experiments.run import Run
from simulator.replay.verify import Replay
from simulator.ui.mark1.panel import Mark1Panel
from simulator.ui.panel import Choice, Host, Panel


def elsewhere(host: Host, panels: list[Panel]) -> list[Choice]:
    """The menu's ways to the other rooms. They take the experiment that is on the Mark I."""
    machines = [panel for panel in panels if isinstance(panel, Mark1Panel)]
    history = machines[-1].session.history if machines else None
    run = history if isinstance(history, Run) else Run(load_experiment("left-right"))

    def fresh() -> Run:
        return Run(run.experiment, *run.decks)

    choices = [
        Choice("Was it luck? Try a thousand wirings", lambda: host.open(sweep_panel(fresh()))),
        Choice("Run it on the IBM 704", lambda: host.open(console_panel(fresh()))),
        Choice("The single neuron...", partial(_choose_lesson, host)),
    ]
    return (
        choices
        if machines
        else [Choice("The Mark I", lambda: host.open(Mark1Panel(run))), *choices]
    )


def sweep_panel(run: Run) -> Panel:
    raise NotImplementedError


def console_panel(run: Run) -> Panel:
    from simulator.ui.console.panel import ConsolePanel

    return ConsolePanel(run)


def lesson_panel(name: str) -> Panel:
    raise NotImplementedError


def replay_screen(replay: Replay) -> Panel:
    """A recording's first part; the menu leads to the others."""
    return Mark1Panel(replay.subjects[0])


def _choose_lesson(host: Host) -> None:
    from simulator.experiments.lessons import bundled_lessons, load_lesson

    choices = [
        Choice(
            f"{name:<20}{load_lesson(name).title}", lambda name=name: host.open(lesson_panel(name))
        )  # type: ignore[misc]
        for name in bundled_lessons()
    ]
    host.choose("Lessons", choices)
