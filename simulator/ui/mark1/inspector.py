"""The inspector: one A-unit's wires on the retina, with its sum, threshold and value."""

from functools import partial

import numpy as np

from retina.field import SIDE
from simulator.experiments.result import notches
from simulator.ui.canvas import BOLD, Canvas, Rect
from simulator.ui.look import Ink, Look
from simulator.ui.mark1 import instruments
from simulator.ui.mark1.player import Player
from simulator.ui.panel import Key, Panel
from simulator.ui.pixels import lamps, scale_for


class InspectorPanel(Panel):
    title = "Inside one A-unit"
    about = (
        "An A-unit is wired to a few photocells, chosen at random and never changed. Lit + wires "
        "excite it and lit - wires inhibit it. If the difference reaches its threshold it fires, "
        "and adds the value of its potentiometer to the sum. Learning changes only that value."
    )

    def __init__(self, player: Player) -> None:
        self.player = player
        self.unit = int(player.moment.active.argmax())
        self._columns = 32

    def status(self, look: Look) -> str:
        return look.say("trial {n} of {of}", n=self.player.trial, of=self.player.session.last_trial)

    def keys(self) -> list[Key]:
        return [
            Key("right", "→", "next unit", "the next A-unit", partial(self._move, 1)),
            Key("left", "←", "", "the A-unit before", partial(self._move, -1)),
            Key("down", "↓", "", "a row down", partial(self._move, self._columns)),
            Key("up", "↑", "", "a row up", partial(self._move, -self._columns)),
            Key("f", "f", "next firing", "the next A-unit that fires", self._next_firing),
            Key("pagedown", "PgDn", "next card", "the next trial", self.player.forward),
            Key("pageup", "PgUp", "", "the trial before", self.player.back),
        ]

    def _move(self, units: int) -> None:
        self.unit = (self.unit + units) % len(self.player.moment.active)

    def _next_firing(self) -> None:
        self._move(1 + int(np.roll(self.player.moment.active, -self.unit - 1).argmax()))

    def paint(self, canvas: Canvas, area: Rect) -> None:
        moment = self.player.moment
        huge = area.height >= 42 and area.width >= 150
        area = area.centred(152 if huge else 112, 48 if huge else 32)
        left, right = area.columns(82 if huge else 42, None, gap=int(area.width > 80))
        retina, below = left.rows(42 if huge else 22, None)
        self._paint_wires(
            canvas, canvas.frame(retina, "ITS WIRES ON THE RETINA", "+ excites  - inhibits")
        )
        rack_area, sums = right.rows(None, 12 if right.height < 32 else 10)
        rack = instruments.paint_association(canvas, rack_area, moment.before, moment.active)
        self._columns = rack.columns
        canvas.hotspot(rack.place, lambda x, y: self._move(rack.unit_at(x, y) - self.unit))
        canvas.text(rack.cell_of(self.unit), "X", Ink.BRIGHT | BOLD, ground=Ink.BAR)
        self._paint_arithmetic(canvas, canvas.frame(sums, f"A-UNIT {self.unit + 1}").inset(1))
        if below.height >= 5:
            canvas.paragraph(canvas.frame(below).inset(1), self.about, Ink.DIM)

    def _paint_wires(self, canvas: Canvas, area: Rect) -> None:
        moment = self.player.moment
        plugboard = moment.before.plugboard
        place = lamps(canvas, area, moment.retina, Ink.WARM_1 if canvas.look.shaded else Ink.LAMP)
        across = scale_for(area, moment.retina.shape)
        signs: dict[int, str] = {}
        for wire, photocell in enumerate(plugboard.wires[:, self.unit].tolist()):
            signs[photocell] = signs.get(photocell, "") + "-+"[wire < plugboard.excitatory]
        for photocell, text in signs.items():
            row, column = divmod(photocell, SIDE)
            cell = Rect(place.x + column * across, place.y + row * across // 2, across, across // 2)
            ink = Ink.GOOD if text[0] == "+" else Ink.BAD
            lit = moment.retina[row, column]
            canvas.fill(cell, ink if lit else Ink.BAR)
            canvas.text(cell, text[:across], (Ink.PLATE if lit else ink) | BOLD, "centre")

    def _paint_arithmetic(self, canvas: Canvas, area: Rect) -> None:
        moment, unit = self.player.moment, self.unit
        plugboard = moment.before.plugboard
        lit = moment.retina.ravel()[plugboard.wires[:, unit]]
        exciting, inhibiting = lit[: plugboard.excitatory], lit[plugboard.excitatory :]
        before, after = (notches(machine.values[unit]) for machine in (moment.before, moment.after))
        r_unit = np.searchsorted(moment.before.source_sets.starts, unit, "right")
        rows = [
            (f"+ wires lit, of {len(exciting)}", str(exciting.sum())),
            (f"- wires lit, of {len(inhibiting)}", str(inhibiting.sum())),
            ("sum", f"{exciting.sum()} - {inhibiting.sum()} = {exciting.sum() - inhibiting.sum()}"),
            ("threshold", str(plugboard.threshold)),
            (f"value, feeding R{r_unit}", before if before == after else f"{before} → {after}"),
        ]
        for row, (name, figure) in enumerate(rows):
            canvas.text(area.row(row), name, Ink.DIM)
            canvas.text(area.row(row), figure, Ink.BRIGHT | BOLD, "right")
        if plugboard.pulled[unit]:
            verdict = "It has been pulled out, and cannot fire."
        elif moment.active[unit]:
            verdict = f"The sum reaches the threshold: it FIRES, and adds {before} to the response."
        else:
            verdict = "The sum is below the threshold: it stays silent."
        ink = Ink.LAMP | BOLD if moment.active[unit] else Ink.TEXT
        canvas.paragraph(area.rows(len(rows) + 1, None)[1], verdict, ink)
