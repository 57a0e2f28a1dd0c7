"""The lecture's panel. One click is always one step, forwards or backwards."""

from functools import partial

from simulator.ui.canvas import Canvas, Rect
from simulator.ui.demonstrations import Show
from simulator.ui.lecture.slides import paint_slide
from simulator.ui.lecture.talk import PLAYING_SECONDS, Step, Talk
from simulator.ui.look import Look
from simulator.ui.panel import Choice, Key, Panel


class LecturePanel(Panel):
    about = (
        "A clicker is all that the talk needs. On a live machine, enter hands you its own keys, "
        "and escape comes back. Whatever you do there, the next click carries on as written."
    )

    def __init__(self, talk: Talk, locked: bool = False) -> None:
        self.talk, self.locked, self.place = talk, locked, 0
        self._show: Show | None = None
        self._shown: int | None = None
        """The step that `_show` was brought to."""

    @property
    def step(self) -> Step:
        return self.talk.steps[self.place]

    @property
    def show(self) -> Show | None:
        """Made only when it is to be seen, so that a held key flies past the machines."""
        step = self.step
        if self._shown != self.place:
            if self._show and step.stops and self._shown == self.place - 1:
                self._show.head_for(step.stops[-1], PLAYING_SECONDS)
            else:
                self._show = step.show()
            self._shown = self.place
        return self._show

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.show.panel.name if self.show else "LECTURE"

    @property
    def title(self) -> str:
        if self.show:
            return self.step.slide.heading or self.show.panel.title
        return self.talk.script.title

    def status(self, look: Look) -> str:
        number, slides = self.step.number, len(self.talk.script.slides)
        if self.show:
            return f"{self.show.panel.status(look).removeprefix('paused · ')} · {number}/{slides}"
        return f"slide {number} of {slides}"

    def keys(self) -> list[Key]:
        last = len(self.talk.steps) - 1
        keys = [
            Key(
                "right pagedown down space", "→", "next", "next, or PageDown", partial(self._by, 1)
            ),
            Key("left pageup up backspace", "←", "back", "back, or PageUp", partial(self._by, -1)),
            Key("home", "home", "", "the first slide", partial(self.go, 0)),
            Key("end", "end", "", "the last slide", partial(self.go, last)),
            Key("b full_stop", "b", "", "blank the screen, or bring it back", self._blank),
        ]
        if self.step.stock and self._shown == self.place and self._show:
            keys += [
                key._replace(shown="tab") for key in self._show.panel.keys() if "tab" in key.names
            ]
        if self.step.stock and not self.locked:
            keys.append(
                Key("enter", "enter", "hands on", "work the machine yourself", self._hands_on)
            )
        if not self.locked:
            keys.append(Key("g", "g", "go to", "go to any slide", self._choose_slide))
        return keys

    def menu(self) -> list[Choice]:
        return [Choice("Go to a slide...", self._choose_slide)]

    def go(self, place: int) -> None:
        self.place, self.dark = max(0, min(place, len(self.talk.steps) - 1)), False

    def _by(self, steps: int) -> None:
        self.go(self.place + steps * (not self.dark))

    def _blank(self) -> None:
        self.dark = not self.dark

    def _hands_on(self) -> None:
        if show := self.show:
            show.arrive()
            self.host.open(show.panel)
            self._shown = None

    def _choose_slide(self) -> None:
        firsts = {step.number: place for place, step in reversed([*enumerate(self.talk.steps)])}
        choices = [
            Choice(f"{number:>3}  {slide.heading}", partial(self.go, firsts[number]))
            for number, slide in enumerate(self.talk.script.slides, 1)
        ]
        self.host.choose("Slides", choices)

    def tick(self, seconds: float, look: Look) -> bool:
        return bool(self.show and not self.dark and self.show.tick(seconds, look))

    def paint(self, canvas: Canvas, area: Rect) -> None:
        if self.show:
            self.show.panel.paint(canvas, area)
        else:
            paint_slide(canvas, area, self.step.slide, self.step.answers)
        # The machine's own buttons stay out of reach; a click turns the slide.
        canvas.hotspot(area, lambda x, y: self._by(1 if x > area.width // 4 else -1))
