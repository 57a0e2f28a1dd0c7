"""The person at the console: presses the buttons, sets the pace, and looks up now and then."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

from simulator.ibm704.binary_deck import explain
from simulator.ibm704.operations import Stop
from simulator.ibm704.processor import IBM704, INDEX_TAGS
from simulator.ui.panel import FLASH_SECONDS, next_speed

SLOW_MOTION, TRUE_SPEED, HURRIED, FLAT_OUT = 0, 1, 30, math.inf
SPEEDS = (SLOW_MOTION, TRUE_SPEED, 5, HURRIED, FLAT_OUT)
"""Times the speed of the real machine. Slow motion is an instruction a second."""
BURST_SECONDS = 0.03
"""The most work in one tick, so that keys are always answered promptly."""
LONGEST_CARD_SECONDS = 3


@dataclass(frozen=True)
class Glance:
    """The machine at one instant. A running one is looked at only a few times a second."""

    location: int
    word: int
    sign: int
    ac: int
    mq: int
    index: tuple[int, ...]
    lights: frozenset[int]
    indicators: tuple[bool, ...]
    """AC overflow, MQ overflow, divide check and trapping mode."""
    seconds: float
    cards_read: int
    lines: int
    core: Sequence[int]
    """At speed, core and the counts are as the last card left them, so that they all agree."""


class Operator:
    def __init__(self, computer: IBM704, running: bool = True, hurry: int = 0) -> None:
        """The first `hurry` cards are read faster than life, until somebody chooses a speed."""
        self.computer, self._hurry = computer, hurry
        self._speed: float = TRUE_SPEED
        self.load_cards()
        self.running &= running

    @property
    def hurrying(self) -> bool:
        return self.computer.reader.cards_read < self._hurry

    @property
    def speed(self) -> float:
        return HURRIED if self.hurrying else self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._speed, self._hurry, self._due = speed, 0, self.computer.seconds

    @property
    def following(self) -> bool:
        """Whether single instructions can be followed by eye."""
        return not self.running or self.speed == SLOW_MOTION

    def faster(self, steps: int) -> None:
        self.speed = next_speed(SPEEDS, self.speed, steps)

    def load_cards(self) -> None:
        """Put the whole deck back in the hopper, clear the machine and press LOAD CARDS."""
        old = self.computer
        self.computer = IBM704(old.reader.deck, len(old.core))
        self.computer.switches = old.switches
        self.stop: Stop | None = self.computer.load_cards()
        self.running, self._one_card = not self.stop, False
        self._due = self._unseen = 0.0
        self._note_card()
        self.look_up()

    def start(self) -> None:
        self.running, self._one_card, self.stop = True, False, None
        self._due = self.computer.seconds

    def pause(self) -> None:
        self.running = False
        self.look_up()

    def one_instruction(self) -> None:
        self.start()
        self._obey(1)
        self.pause()

    def one_card(self) -> None:
        """Go on, flat out, until the program asks for another card."""
        self.one_instruction()
        if not self.stop:
            self.running = self._one_card = True
            self._burst(math.inf)
            self.look_up()

    def tick(self, seconds: float) -> bool:
        """Let time pass. True if there is something new to see."""
        if not self.running:
            return False
        self._unseen += seconds
        speed = FLAT_OUT if self._one_card else self.speed
        if speed == SLOW_MOTION:
            if self._unseen < 1:
                return False
            self._obey(1)
        else:
            self._due = self._due + seconds * speed if speed < FLAT_OUT else math.inf
            self._burst(self._due)
            # Time that this computer could not keep up with is let go, not owed.
            self._due = min(self._due, self.computer.seconds)
            if self.running and self._unseen < FLASH_SECONDS:
                return False
        self.look_up()
        return True

    def _burst(self, until: float) -> None:
        m, deadline, hurrying = self.computer, time.perf_counter() + BURST_SECONDS, self.hurrying
        count = 1000 if until == math.inf else 8
        while self.running and m.seconds < until and time.perf_counter() < deadline:
            m.reader.hold_at = m.reader.cards_read
            held = self._obey(count)
            m.reader.hold_at = None
            if held:
                self._note_card()
                self.running = not self._one_card
                self._obey(int(self.running))
            if hurrying and not self.hurrying and until < math.inf:
                break

    def _obey(self, count: int) -> bool:
        """True if the program is now waiting for its next card."""
        stop = self.computer.run(count)
        if stop and stop.reason != "held":
            self.stop, self.running = explain(self.computer, stop), False
        return bool(stop) and not self.stop

    def _note_card(self) -> None:
        m = self.computer
        self._after_card = m.reader.cards_read, len(m.printer.paper), m.core[:]
        self._noted = m.seconds

    def look_up(self) -> None:
        m, self._unseen = self.computer, 0.0
        # A program may go on for ever without wanting another card.
        if self.following or m.seconds > self._noted + LONGEST_CARD_SECONDS:
            self._note_card()
        location = self.stop.location if self.stop else m.ic
        self.glance = Glance(
            location,
            m.core[location],
            m.sign,
            m.ac,
            m.mq,
            tuple(m.index[tag] for tag in INDEX_TAGS),
            frozenset(m.lights),
            (m.ac_overflow, m.mq_overflow, m.divide_check, m.trapping),
            m.seconds,
            *self._after_card,
        )
