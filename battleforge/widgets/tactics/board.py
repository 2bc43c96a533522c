"""The board widget: it wires a `Playtest` to a canvas, buttons and panels."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from ipywidgets import HTML, HBox, VBox

from battleforge.analysis.progress import COMPILING, load_with_notice
from battleforge.analysis.tactics.players import bot_name
from battleforge.core import painter
from battleforge.core.protocols import Bot
from battleforge.tactics.descriptions import ability_text
from battleforge.tactics.legality import why_cannot_act, why_cannot_use
from battleforge.tactics.match import Match
from battleforge.tactics.picture import match_picture
from battleforge.tactics.picture.grid import Grid
from battleforge.widgets.canvas import PAGE_REMEDIES, PictureCanvas
from battleforge.widgets.controls import Button
from battleforge.widgets.match_file import MatchFile
from battleforge.widgets.parts import (
    Menu,
    Notice,
    button,
    hidden_html,
    resource,
    set_class,
    set_visible,
    start_task,
)
from battleforge.widgets.tactics import panels
from battleforge.widgets.tactics.highlights import playtest_picture
from battleforge.widgets.tactics.playtest import Playtest
from battleforge.widgets.transport import Transport

BOT_PAUSE_SECONDS = 0.4  # between a bot's actions, so that the eye can follow
SLOW_LOAD_SECONDS = 2.0  # by then the kernel is being compiled, not read from the cache


class Board(HBox):  # type: ignore[misc]
    """A match to play by clicking. `match` is the match as it stands."""

    def __init__(self, playtest: Playtest) -> None:
        super().__init__()
        self._playtest = playtest
        self._notice: Notice | None = None
        self._bot_turn: asyncio.Task[None] | None = None
        self._logged: Match | None = None
        self._build()
        if playtest.bots:
            load_with_notice(playtest.players.load)
        with self._reporting():
            self._let_bot_play()

    @property
    def match(self) -> Match:
        return self._playtest.match

    @property
    def is_replay(self) -> bool:
        return self._playtest.is_watching

    def _build(self) -> None:
        playtest = self._playtest
        self._canvas = PictureCanvas()
        self._canvas.on_pointer(self._on_hover, self._on_click)
        self._canvas.on_key_down(self._on_key)
        self._status, self._scoreboard, self._card, self._log = HTML(), HTML(), HTML(), HTML()
        self._abilities = HBox()
        self._ability_buttons: list[Button] = []
        self._end = self._button("End turn", playtest.end_turn, button_style="primary")
        self._undo = self._button("Undo", partial(self._jump, partial(playtest.step, -1)))
        self._redo = self._button("Redo", partial(self._jump, partial(playtest.step, 1)))
        restart = self._button("Restart", partial(self._jump, playtest.restart))
        self._file = MatchFile(self.match.design.id)
        save = self._button("Save", lambda: self._file.save(playtest.whole_match))
        resume = self._button("Resume", self._resume)
        self._opponents = Menu(self._on_opponent, tooltip="Who plays")
        self._playing = HBox([self._end, self._undo, self._redo, restart])
        self._transport = Transport(self._on_seek, self._canvas.focus)
        self._take_over = self._button("Take over from here", playtest.take_over)
        self._watch = self._button("Back to the replay", partial(self._jump, playtest.watch))
        self._resume_button = resume
        style = hidden_html(f"<style>{resource('board.css')}</style>{PAGE_REMEDIES}")
        stage = VBox([self._status.add_class("bf-status"), self._canvas]).add_class("bf-stage")
        side = [
            self._scoreboard,
            self._card,
            self._abilities.add_class("bf-abilities"),
            self._playing,
            self._transport,
            HBox([self._take_over, self._watch]),
            self._log.add_class("bf-log"),
            self._opponents,
            HBox([self._file.field, save, resume]).add_class("bf-file"),
        ]
        self.children = [style, stage, VBox(side).add_class("bf-side")]
        self.add_class("bf-board")

    def _button(self, label: str, act: Callable[[], str | None], **options: str) -> Button:
        def pressed() -> None:
            self._canvas.focus()  # or Lab's shortcuts would be live, and `d d` deletes the cell
            self._do(act)

        return button(label, pressed, **options)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Redraw afterwards. An exception in a callback would show nowhere, so it is caught."""
        try:
            try:
                yield
            finally:
                self._refresh()
        except Exception as error:
            self._notice = Notice.of(error)
            self._show_status()

    def _do(self, act: Callable[[], str | None]) -> None:
        """Carry out what a person asked for, and show whatever it has to say."""
        self._notice = None
        with self._reporting():
            if said := act():
                self._notice = Notice(said)
            self._let_bot_play()

    def _on_click(self, x: float, y: float) -> None:
        if tile := Grid.of(self.match.design.board).tile_at(x, y):
            self._playtest.hover = tile
            self._do(partial(self._playtest.click, tile))

    def _on_hover(self, x: float, y: float) -> None:
        tile = Grid.of(self.match.design.board).tile_at(x, y)
        if tile != self._playtest.hover:
            with self._reporting():
                self._playtest.hover = tile
                if tile is not None and not self._playtest.is_bots_turn:
                    self._notice = None

    def _on_key(self, key: str, *_modifiers: bool) -> None:
        if key == "Escape":
            self._do(self._playtest.cancel)
        elif self._playtest.is_watching:
            self._transport.on_key(key)

    def _on_seek(self, position: int) -> None:
        if self._playtest.is_watching:
            self._do(partial(self._playtest.seek, position))

    def _on_opponent(self, bots: dict[str, Bot]) -> None:
        self._canvas.focus()
        self._do(partial(self._jump, partial(self._playtest.seat, bots)))

    def _on_ability(self, position: int) -> None:
        if (unit := self._playtest.selected) and position < len(unit.abilities):
            self._playtest.aim(unit.abilities[position])

    def _resume(self) -> str:
        match = self._file.resume()
        assert isinstance(match, Match)
        self._jump(partial(self._playtest.resume, match))
        return f"Resumed in round {match.round}."

    def _jump(self, change: Callable[[], None]) -> None:
        """Make a change after which a bot's turn in progress no longer applies."""
        self._stop_bot()
        change()

    def _stop_bot(self) -> None:
        if self._bot_turn is not None:
            self._bot_turn.cancel()
            self._bot_turn = None

    def _let_bot_play(self) -> None:
        if not self._playtest.is_bots_turn or (self._bot_turn and not self._bot_turn.done()):
            return
        self._bot_turn = start_task(self._show_bot_turn)
        if self._bot_turn is None:
            for after in self._playtest.players.take_turn(self.match):
                self._playtest.advance(after)

    async def _show_bot_turn(self) -> None:
        with self._reporting():
            players = self._playtest.players
            loading = asyncio.ensure_future(asyncio.to_thread(players.load))
            await asyncio.wait([loading], timeout=SLOW_LOAD_SECONDS)
            if not loading.done():
                self._notice = Notice(COMPILING)
                self._show_status()
            await loading
            for after in players.take_turn(self.match):
                await asyncio.sleep(BOT_PAUSE_SECONDS)
                self._playtest.advance(after)
                self._notice = None
                self._refresh()

    def _refresh(self) -> None:
        playtest, match = self._playtest, self.match
        self._canvas.show(playtest_picture(playtest))
        self._status.layout.width = self._canvas.layout.width
        self._scoreboard.value = panels.scoreboard_html(playtest)
        self._card.value = panels.unit_html(playtest)
        if match is not self._logged:
            self._log.value, self._logged = panels.log_html(match), match
        self._end.disabled = match.is_over or playtest.is_bots_turn
        self._undo.disabled = not playtest.can_step(-1)
        self._redo.disabled = not playtest.can_step(1)
        self._show_abilities()
        self._show_opponents()
        self._show_replay()
        self._show_status()

    def _show_replay(self) -> None:
        playtest = self._playtest
        for widget in (self._transport, self._take_over):
            set_visible(widget, playtest.is_watching)
        for widget in (self._playing, self._abilities, self._opponents, self._resume_button):
            set_visible(widget, not playtest.is_watching)
        set_visible(self._watch, playtest.recording and not playtest.is_watching)
        if playtest.is_watching:
            self._transport.show(len(self.match.history), len(playtest.recording) - 1)
        else:
            self._transport.pause()

    def _show_status(self) -> None:
        self._status.value = (self._notice or Notice(panels.hint(self._playtest))).html()

    def _show_abilities(self) -> None:
        match, unit, buttons = self.match, self._playtest.selected, self._ability_buttons
        names = unit.abilities if unit else ()
        while len(buttons) < len(names):  # they are reused, since closed widgets leak
            buttons.append(self._button("", partial(self._on_ability, len(buttons))))
        for each, name in zip(buttons, names, strict=False):
            assert unit is not None
            ability = match.design.catalog.abilities[name]
            facts = [] if ability.target == "self" else [f"range {ability.range}"]
            facts += [f"radius {ability.radius}"] if ability.radius else []
            each.description = " · ".join([match.design.catalog.ability_label(name), *facts])
            each.tooltip = ability_text(ability)
            is_spent = why_cannot_act(match, unit) or why_cannot_use(match, unit, name)
            set_class(each, "bf-spent", is_spent)
            set_class(each, "bf-aiming", name == self._playtest.ability)
        self._abilities.children = buttons[: len(names)]

    def _show_opponents(self) -> None:
        def label(bots: dict[str, Bot]) -> str:
            seated = (f"Bot {bot_name(bot)} plays {team}" for team, bot in bots.items())
            return next(seated, "Two people")

        choices = self._playtest.seatings()
        self._opponents.show(zip(choices, map(label, choices), strict=True), self._playtest.bots)

    def close(self) -> None:
        if hasattr(self, "_transport"):
            self._stop_bot()
            self._transport.pause()
        super().close()

    def __repr__(self) -> str:
        return f"Board({self.match!r})"

    def _repr_mimebundle_(self, **options: Any) -> object:
        """A saved notebook has no canvas, so it also gets a still picture."""
        picture, metadata = painter.mimebundle(match_picture(self.match))
        return {
            **super()._repr_mimebundle_(**options),
            "text/plain": repr(self),  # whole: ipywidgets would cut the digest short
            **picture,
        }, metadata
