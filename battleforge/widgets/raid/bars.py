"""What stands around the scene: the top bar, the shop and the results."""

from collections.abc import Callable
from functools import partial

from battleforge.core.text.words import counted
from battleforge.raid.actions import CONTINUE, PAUSE, RESUME, SPEEDS, START, Action, Speed
from battleforge.raid.match import Game
from battleforge.raid.pieces import DUNGEON
from battleforge.raid.rules import expected_parties, sampled_parties
from battleforge.raid.ruleset import RuleError
from battleforge.widgets.controls import HTML
from battleforge.widgets.parts import Act, Chip, Chips, box, button, macros, set_class, set_visible
from battleforge.widgets.raid.playtest import REMOVE, TOOLS, Playtest, campaign_text, piece_facts

Press = Callable[[Act], None]

_macros = macros("raid/bars.html", campaign_text=campaign_text, counted=counted)


class TopBar:
    def __init__(self, playtest: Playtest, press: Press) -> None:
        def play(action: Action) -> None:
            press(partial(playtest.play, action))

        self._playtest = playtest
        self._state, self._progress = HTML().add_class("bf-state"), HTML().add_class("bf-progress")
        self._start = button("Start Raid", partial(play, START), button_style="primary")
        self._pause = button("", lambda: play(RESUME if playtest.match.is_paused else PAUSE))
        self._speeds = Chips(lambda speed: play(Speed(speed)))
        self._controls = box("bf-controls", self._pause.add_class("bf-pause"), self._speeds)
        self.widget = box("bf-top", self._state, self._progress, self._controls, self._start)

    def refresh(self) -> None:
        playtest, game = self._playtest, self._playtest.match
        self._state.value = str(_macros["state"](game))
        if game.phase == "raid":
            self._progress.value = str(_macros["progress"](game))
        else:
            self._progress.value = _raid_preview(game) if game.phase == "preparation" else ""
        self._pause.description = "Go on" if game.is_paused else "Pause"
        self._speeds.show((Chip(speed, f"{speed}x") for speed in SPEEDS), [game.speed])
        set_visible(self._controls, game.phase == "raid" and not playtest.is_watching)
        set_visible(self._start, playtest.can_build)


def _raid_preview(game: Game) -> str:
    ruleset = game.design._ruleset
    try:
        weakest, *_, strongest = sampled_parties(ruleset, game.cycle + 1)
        defense = sum(map(ruleset.defense, game.path[:-1], expected_parties(game)))
    except RuleError:  # the raid itself will say so, if it comes to that
        return ""
    return str(_macros["raid_preview"](defense, weakest.strength, strongest.strength))


class Shop:
    def __init__(self, playtest: Playtest, press: Press) -> None:
        self._playtest = playtest
        self._heading = HTML().add_class("bf-shop-heading")
        self._tools = Chips(lambda tool: press(partial(playtest.take_tool, tool)))
        self._items = Chips(lambda piece: press(partial(playtest.choose, piece)))
        self._note = HTML().add_class("bf-quiet")
        listing = box("bf-shop-list", self._items.add_class("bf-shop-items"), self._note)
        self.widget = box("bf-shop", self._heading, self._tools.add_class("bf-tools"), listing)

    def refresh(self) -> None:
        playtest, game = self._playtest, self._playtest.match
        is_open, chosen = playtest.can_build, playtest.chosen
        self._heading.value = str(_macros["shop_heading"](game))
        self._tools.show(map(Chip, TOOLS, TOOLS), [playtest.tool])
        for_sale = [
            Chip(
                piece.id,
                "\n".join([piece.name, ", ".join(filter(None, [f"{piece.cost:,} gold", facts]))]),
                kind="bf-unavailable" if piece.cost > game.gold else "",
            )
            for piece in playtest.for_sale
            for facts in [piece_facts(piece)]
        ]
        self._items.show(for_sale, [chosen.id] if chosen else [])
        note = f"This dungeon offers no {playtest.tool.lower()}."
        self._note.value = (
            "Click what to remove, in the scene." if playtest.tool == REMOVE else note
        )
        set_visible(self._note, not for_sale)
        for each in (*self._tools.children, *self._items.children):
            each.disabled = not is_open
        set_class(self.widget, "bf-locked", not is_open)
        set_visible(self.widget, not playtest.is_watching)


class ResultsPanel:
    def __init__(self, playtest: Playtest, press: Press) -> None:
        self._playtest, self._words = playtest, HTML()
        go_on = partial(press, partial(playtest.play, CONTINUE))
        self._continue = button("Continue", go_on, button_style="primary")
        self.widget = box("bf-results", self._words, self._continue)

    def refresh(self) -> None:
        game = self._playtest.match
        set_visible(self.widget, game.phase == "results")
        if game.phase == "results":
            self._words.value = str(_macros["results"](game))
            set_class(self.widget, "bf-lost", game.winner != DUNGEON)
            self._continue.description = "Play on" if game.is_complete else "Continue"
            set_visible(self._continue, not self._playtest.is_watching)
