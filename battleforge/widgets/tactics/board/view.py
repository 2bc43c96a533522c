"""The board widget: it wires a `Playtest` to a canvas, buttons and panels."""

import asyncio
from contextlib import suppress
from functools import partial
from itertools import chain

from battleforge.analysis.running.background import on_own_thread
from battleforge.analysis.running.progress import load_with_notice
from battleforge.analysis.tactics.players import Players
from battleforge.core.drawing.shapes import Picture
from battleforge.core.errors import BattleForgeError
from battleforge.core.protocols import Bot
from battleforge.tactics.picture import match_picture
from battleforge.tactics.picture.layout import Layout
from battleforge.tactics.text.story import told_log
from battleforge.tactics.text.turn_text import end_label
from battleforge.widgets.canvas import PictureCanvas
from battleforge.widgets.controls import HTML, Button
from battleforge.widgets.match_view import MOST_LOG_LINES, MatchView
from battleforge.widgets.parts import (
    ARROWS,
    Menu,
    box,
    has_event_loop,
    set_class,
    set_visible,
    telling_of_compiles,
)
from battleforge.widgets.tactics.board import hints, orders, panels, seats
from battleforge.widgets.tactics.board.highlights import playtest_picture
from battleforge.widgets.tactics.board.playtest import Playtest
from battleforge.widgets.tactics.board.second_opinions import (
    HINT_KEY,
    HintPanel,
    TurningPointsPanel,
)

BOT_PAUSE_SECONDS = 0.4  # between a bot's actions, so that the eye can follow
THREATS_KEY = "t"


class BoardView(MatchView[Playtest]):
    LABEL = "Board"

    def __init__(self, playtest: Playtest) -> None:
        super().__init__(playtest, PictureCanvas())
        self._canvas.on_pointer(self._on_hover, self._on_click)
        self._scoreboard, self._card, self._notes = HTML(), HTML(), HTML()
        self._scoreboard.add_class("bf-scoreboard")
        self._forecast = HTML().add_class("bf-forecast")
        self._hinted: hints.Hint | None = None
        self._orders = box("bf-orders")
        self._order_buttons: list[Button] = []
        self._end = self._button("End turn", playtest.end_turn, button_style="primary")
        self._threats = self._button(
            "Threats",
            playtest.toggle_threats,
            tooltip=f"Show the tiles that the enemy threatens ({THREATS_KEY.upper()})",
        )
        self._turns = HTML().add_class("bf-turns")
        self._turns_shown: object = None
        self._loading: Players | None = None
        self._opponents = Menu(self._on_opponent, tooltip="Who plays")
        self._hints = HintPanel(playtest, self._do)
        self._review = TurningPointsPanel(playtest, self._do, self._replay_controls.jump)
        turn_buttons = self._end, self._threats, self._hints.button
        side = (
            self._scoreboard,
            box("bf-buttons", *turn_buttons).add_class("bf-turn-buttons"),
            self._playing,
            *self._replay_rows,
            self._hints.words,
            self._review.widget,
            # These change height with the unit, and the log gives way.
            self._card,
            self._orders,
            self._notes,
            self._log,
            self._forecast,
            self._opponents,
            *self._file_rows,
        )
        stage = box("bf-stage", self._turns, self._status, self._canvas)
        self._lay_out(stage, box("bf-side", *side))

    def _on_click(self, x: float, y: float) -> None:
        if tile := Layout.of(self.match.design.board).tile_at(x, y):
            self._session.hover = tile
            self._do(partial(self._session.click, tile))

    def _on_hover(self, x: float, y: float) -> None:
        tile = Layout.of(self.match.design.board).tile_at(x, y)
        if tile != self._session.hover:
            with self._session.reporting():
                self._session.hover = tile
                if tile is not None and not self._session.is_bots_turn:
                    self._session.notice = None

    def _on_key(self, key: str, *modifiers: bool) -> None:
        if key in orders.WEAPON_KEYS:
            self._do(partial(self._session.pick_weapon, orders.WEAPON_KEYS.index(key)))
        elif key.lower() == THREATS_KEY:
            self._do(self._session.toggle_threats)
        elif key.lower() == HINT_KEY and not self.is_replay:
            self._do(self._hints.ask)
        elif key in ARROWS and not self.is_replay:
            self._do(partial(self._session.step_cursor, *ARROWS[key]))
        elif key == " " and not self.is_replay and (tile := self._session.hover):
            self._do(partial(self._session.click, tile))
        else:
            super()._on_key(key, *modifiers)

    def _on_opponent(self, bots: dict[str, Bot]) -> None:
        self._do(partial(self._jump, partial(self._session.set_bots, bots)))

    def _offered(self) -> list[orders.Order]:
        unit = self._session.selected
        return orders.orders_for(self.match, unit) if unit else []

    def _on_order(self, position: int) -> None:
        if position < len(offered := self._offered()):
            self._session.give(offered[position])

    def _start_automatic(self) -> None:
        for bot in self._session.bots.values():  # while the person takes the first turn
            self._session.trainings.start(bot, self.match.design)
        if not self._session.is_bots_turn:
            self._load_ahead()
        elif not self._start(self._show_bot_turn):
            load_with_notice(self._session.players.load)
            for after in self._session.players.take_turn(self.match):
                self._session.advance(after)

    def _load_ahead(self) -> None:
        """Any compile then begins in the person's turn. If it fails, the bot's turn will say so."""
        playtest = self._session
        is_needed = playtest.bots and not (playtest.is_watching or playtest.is_bot_learning)
        with suppress(BattleForgeError):
            if is_needed and has_event_loop() and playtest.players is not self._loading:
                self._loading = playtest.players
                on_own_thread(self._loading.load)

    async def _loaded_players(self) -> Players:
        for bot in self._session.bots.values():
            await self._session.trainings.wait_for(bot, self.match.design)
        players = self._session.players
        await asyncio.wrap_future(on_own_thread(players.load))
        return players

    async def _show_bot_turn(self) -> None:
        bot = self._session.bots[self.match.active_team]
        players = await telling_of_compiles(self._loaded_players(), self._refresh)
        turn = players.take_turn(self.match)
        if not callable(bot):  # it plans the whole turn before its first action
            turn = chain([await asyncio.to_thread(next, turn)], turn)
        for shown, after in enumerate(turn):
            await asyncio.sleep(BOT_PAUSE_SECONDS if shown else 0)
            self._session.advance(after)
            self._session.notice = None
            self._refresh()

    def _show(self) -> None:
        playtest, match = self._session, self.match
        self._canvas.show(playtest_picture(playtest))
        self._scoreboard.value = panels.scoreboard_html(playtest)
        self._card.value = panels.unit_html(playtest)
        self._notes.value = panels.notes_html(playtest)
        self._end.disabled = match.is_over or playtest.is_bots_turn
        self._threats.disabled = match.is_over
        set_class(self._threats, "bf-threats-on", playtest.shows_threats)
        self._show_turns()
        self._show_forecast()
        self._show_orders()
        self._show_opponents()
        self._hints.refresh()
        self._review.refresh()
        for widget in (self._end, self._orders, self._opponents):
            set_visible(widget, not playtest.is_watching)

    def _show_turns(self) -> None:
        if (match := self._session.named) is not self._turns_shown:
            self._turns.value, self._turns_shown = panels.turns_html(match), match
            self._end.description = self._end.tooltip = end_label(match)
            set_visible(self._turns, self._turns.value)

    def _show_forecast(self) -> None:
        """A preview that is too long for the status line takes the place of the notes and log."""
        self._hinted = hints.hint(self._session)
        self._forecast.value = forecast = panels.forecast_html(self.match, self._hinted)
        set_visible(self._forecast, forecast)
        for widget in (self._notes, self._log):
            set_visible(widget, not forecast)

    def _show_orders(self) -> None:
        match, unit, buttons = self._session.named, self._session.selected, self._order_buttons
        offered = self._offered()
        while len(buttons) < len(offered):  # they are reused, since closed widgets leak
            buttons.append(self._button("", partial(self._on_order, len(buttons))))
        for each, order in zip(buttons, offered, strict=False):
            assert unit is not None
            each.description = orders.order_label(match, unit, order)
            each.tooltip = orders.order_tooltip(match, order)
            set_class(each, "bf-unavailable", orders.why_not(match, unit, order))
            set_class(each, "bf-aiming", order == self._session.order)
        self._orders.children = buttons[: len(offered)]

    def _show_opponents(self) -> None:
        label = partial(seats.seats_label, self.match.design)
        choices = self._session.bot_choices()
        self._opponents.show(zip(choices, map(label, choices), strict=True), self._session.bots)

    def _hint(self) -> str:
        return self._hinted.text if self._hinted else self._replay_hint()

    def _last_words(self) -> str:
        return told_log(self.match, start=-1)[0]

    def _log_lines(self) -> list[tuple[str, str, bool]]:
        return panels.log_lines(self.match, MOST_LOG_LINES)

    def close(self) -> None:
        if hasattr(self, "_review"):
            self._hints.inquiry.drop()
            self._review.inquiry.drop()
            self._session.trainings.stop()
        super().close()

    def _still(self) -> Picture:
        return match_picture(self.match)
