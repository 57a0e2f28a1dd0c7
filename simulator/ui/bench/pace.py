"""Running by itself: how many steps are due, at a speed that + and - set."""

from collections.abc import Callable

from simulator.ui.panel import FLASH_SECONDS, Key, next_speed

SPEEDS = (0.25, 0.5, 1, 3, 10, 30)
"""Steps a second."""


class Pace:
    def __init__(self, speed: float = 1) -> None:
        self.running, self.speed = False, speed
        self._waited = 0.0

    def due(self, seconds: float) -> int:
        """Fast steps come in bunches, so that nothing flashes more than three times a second."""
        self._waited = self._waited + seconds if self.running else 0
        steps = int(self._waited * self.speed) if self._waited >= FLASH_SECONDS else 0
        self._waited -= steps / self.speed
        return steps

    def change(self, by: int) -> None:
        self.speed, self._waited = next_speed(SPEEDS, self.speed, by), 0

    def keys(self, notice: Callable[[str], object]) -> list[Key]:
        def change(by: int) -> None:
            self.change(by)
            notice(f"Steps a second: {self.speed:g}")

        return [
            Key("plus equals_sign", "+", "faster", "faster", lambda: change(1)),
            Key("minus", "-", "slower", "slower", lambda: change(-1)),
        ]
