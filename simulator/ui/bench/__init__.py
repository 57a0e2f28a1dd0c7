"""The neuron bench. desk.py holds what a person can do; the other modules paint it."""

from simulator.experiments.lessons import load_lesson
from simulator.experiments.mnist import load_digits
from simulator.neuron.digits import DigitReader
from simulator.ui.bench.digits import DigitsScreen
from simulator.ui.bench.panel import BenchScreen
from simulator.ui.bench.watch import WatchScreen
from simulator.ui.panel import Host
from simulator.ui.paths import typed_path

__all__ = ["BenchScreen", "DigitsScreen", "WatchScreen", "open_lesson"]


def open_lesson(host: Host, name: str) -> None:
    """Open a lesson from a menu. The digits are the user's own, so it asks where they are."""
    lesson = load_lesson(name)

    def read(text: str) -> None:
        path = typed_path(text)
        host.work(
            "Reading digits",
            lambda report: DigitsScreen(lesson, DigitReader(*load_digits([path]), seed=1)),
            host.open,
        )

    if lesson.kind == "digits":
        host.ask("Your MNIST file or folder (IDX or CSV):", "", read)
    else:
        host.open(BenchScreen(lesson))
