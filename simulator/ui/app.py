"""The Textual application: it hosts one panel at a time."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar, TypeVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType

from cards.errors import InputError
from cards.files import Progress, new_file
from simulator.ui import dialogs, input_guard
from simulator.ui.canvas import Canvas
from simulator.ui.look import THEMES, Ink, Look
from simulator.ui.panel import Choice, Key, Panel, paint_screen
from simulator.ui.paths import free_name, typed_path
from simulator.ui.sheet import Sheet

T = TypeVar("T")

FRAMES_A_SECOND = 15
SHORTEST_FRAME = 1 / 60
NOTICE_SECONDS = 5.0
LONGEST_TICK = 0.25
"""After a stall, the machine carries on from where it was instead of leaping ahead."""

_CSS_INKS = {
    "ground": Ink.GROUND, "plate": Ink.PLATE, "frame": Ink.FRAME, "dim": Ink.DIM,
    "type": Ink.TEXT, "bright": Ink.BRIGHT, "lamp": Ink.LAMP, "bad": Ink.BAD,
}  # fmt: skip


class PanelApp(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "quit", priority=True)]
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(
        self, panel: Panel, look: Look, each_tick: Callable[[], None] = lambda: None
    ) -> None:
        self.look, self._each_tick = look, each_tick
        super().__init__(ansi_color=True)
        input_guard.guard(self.driver_class)
        self.panels: list[Panel] = []
        self.sheet = Sheet(self.act)
        self._notice, self._notice_left = "", 0.0
        self._stale = True
        self._last_tick, self._last_paint = time.monotonic(), 0.0
        self.open(panel)

    @property
    def panel(self) -> Panel:
        return self.panels[-1]

    def get_css_variables(self) -> dict[str, str]:
        colours = {name: self.look.colour_of(ink) for name, ink in _CSS_INKS.items()}
        ours = {name: c if c.startswith("#") else f"ansi_{c}" for name, c in colours.items()}
        return super().get_css_variables() | ours

    def compose(self) -> ComposeResult:
        yield self.sheet

    def on_mount(self) -> None:
        self.set_interval(1 / FRAMES_A_SECOND, self._tick)

    # Time, keys and clicks only mark the screen stale. It is painted when no more are waiting,
    # so a held key leaves no backlog of frames.

    def _tick(self) -> None:
        now = time.monotonic()
        seconds, self._last_tick = min(now - self._last_tick, LONGEST_TICK), now
        if len(self.screen_stack) == 1:
            self._stale |= self.pass_time(seconds)
        self.on_idle()
        self._each_tick()

    def pass_time(self, seconds: float) -> bool:
        self._notice_left -= seconds
        expired = bool(self._notice) and self._notice_left <= 0
        if expired:
            self._notice = ""
        return self.panel.tick(seconds, self.look) or expired

    def on_idle(self) -> None:
        due = time.monotonic() - self._last_paint >= SHORTEST_FRAME
        if (due and self._stale) or self.sheet.canvas.area[2:] != self.size:
            self._stale, self._last_paint = False, time.monotonic()
            self.sheet.show(self.paint())

    def paint(self) -> Canvas:
        return paint_screen(self.panel, *self.size, self.look, self.host_keys(), self._notice)

    def on_key(self, event: events.Key) -> None:
        if len(self.screen_stack) == 1:
            self.press(event)

    def press(self, event: events.Key) -> None:
        # Caps Lock must not disable the panel.
        name = event.key.lower()
        for key in (*self.panel.keys(), *self.host_keys()):
            if name in key.names.split():
                # Otherwise a dialog that this key opens would be handed the key too.
                event.prevent_default()
                self.act(key.action)
                break

    def act(self, action: Callable[[], object]) -> None:
        self._notice, self._stale = "", True
        try:
            action()
        except InputError as error:
            self.push_screen(dialogs.Refusal(str(error)))
        self.check_idle()

    def host_keys(self) -> list[Key]:
        """The keys that work on every panel."""
        leave = [Key("escape", "esc", "back", "go back to the screen before", self.close)]
        return [
            *leave[: len(self.panels) - 1],
            Key("m", "m", "menu", "open the menu", self._menu),
            Key("p", "p", "", "save this screen as a picture", self._ask_picture),
            Key("question_mark f1", "?", "help", "show this help", self._help),
            Key("q", "q", "", "quit", self.exit),
        ]

    # What panels may ask for: see panel.Host.

    def notice(self, text: str) -> None:
        self._notice, self._notice_left, self._stale = text, NOTICE_SECONDS, True

    def choose(self, title: str, choices: Sequence[Choice]) -> None:
        def chosen(place: int | None) -> None:
            if place is not None:
                self.act(choices[place].action)

        self.push_screen(dialogs.Menu(title, [choice.label for choice in choices]), chosen)

    def ask(self, prompt: str, default: str, then: Callable[[str], object]) -> None:
        def answered(text: str) -> None:
            self._stale = True
            then(text)

        self.push_screen(dialogs.Question(prompt, default, answered))

    def save(self, what: str, stem: str, suffix: str, write: Callable[[Path], object]) -> None:
        def to(name: str) -> None:
            write(path := typed_path(name, suffix))
            self.notice(f"Saved {path}")

        self.ask(f"Save {what} as:", free_name(stem, suffix), to)

    def work(self, title: str, job: Callable[[Progress], T], then: Callable[[T], object]) -> None:
        dialog = dialogs.Working(title)

        def finish(action: Callable[[], object]) -> None:
            if not dialog.stopped:
                dialog.finish(None)
                self.act(action)

        def in_thread() -> None:
            try:
                action: Callable[[], object] = partial(then, job(dialog.report))
            except InputError as error:
                action = partial(self.push_screen, dialogs.Refusal(str(error)))
            self.call_later(finish, action)

        self.push_screen(dialog)
        self.run_worker(in_thread, thread=True)

    def open(self, panel: Panel) -> None:
        panel.host, self._stale = self, True
        self.panels.append(panel)

    def close(self) -> None:
        if len(self.panels) > 1:
            self.panels.pop().leave()

    def on_unmount(self) -> None:
        self.panel.leave()

    def _menu(self) -> None:
        from simulator.ui.places import elsewhere  # It knows every panel, and they know the host.

        themes = [Choice(name.title(), partial(self._restyle, theme=name)) for name in THEMES]
        still = self.look.reduced_motion
        motion = "Full motion" if still else "Reduced motion"
        themes.append(Choice(motion, partial(self._restyle, reduced_motion=not still)))
        self.choose(
            "Menu",
            [
                *self.panel.menu(),
                *elsewhere(self, self.panels),
                Choice("Theme and motion...", partial(self.choose, "Theme and motion", themes)),
                Choice("Save this screen as a picture...", self._ask_picture),
                Choice("Help", self._help),
                Choice("Quit", self.exit),
            ],
        )

    def _restyle(self, **changes: str | bool) -> None:
        self.look = replace(self.look, **changes)  # type: ignore[arg-type]
        self.refresh_css(animate=False)

    def _help(self) -> None:
        self.push_screen(dialogs.Help(self.panel.about, [*self.panel.keys(), *self.host_keys()]))

    def _ask_picture(self) -> None:
        self.save("this screen", "screen", ".png", self._save_picture)

    def _save_picture(self, path: Path) -> None:
        from simulator.ui.picture import picture  # Pillow would slow the first frame.

        with new_file(path) as scratch:
            picture(self.paint()).save(scratch, "PNG")
