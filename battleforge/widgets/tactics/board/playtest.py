"""What clicks on the board mean. It holds no widget, and asks the rules about everything."""

from collections.abc import Mapping
from contextlib import suppress
from random import Random

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.playtests.saved_bots import saved_bot, saved_name
from battleforge.analysis.running.progress import COMPILE_TIME
from battleforge.analysis.tactics.players import Players
from battleforge.compiler.cache import is_compiling
from battleforge.core.bot_names import BANDS
from battleforge.core.errors import IllegalActionError, UsageError
from battleforge.core.protocols import Bot
from battleforge.tactics.bot_names import BEHAVIOUR, BOT_VERSIONS
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.model.own_rules import Behaviour
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.odds.threats import Threats
from battleforge.tactics.rules.actions import Action, End, Hide, Reveal
from battleforge.tactics.rules.legality import refusal
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.turns import why_cannot_act
from battleforge.tactics.rules.units import Unit
from battleforge.tactics.text.names import with_names
from battleforge.widgets.parts import Notice
from battleforge.widgets.play_session import REPLAY_REFUSAL, PlaySession
from battleforge.widgets.tactics.board.choices import Choices, Plan
from battleforge.widgets.tactics.board.clicks import plan_at
from battleforge.widgets.tactics.board.orders import Order, weapon_orders, why_not
from battleforge.widgets.tactics.board.seats import behaviours, can_play, own_enemy
from battleforge.widgets.tactics.board.suggestions import Suggestion
from battleforge.widgets.tactics.board.trainings import Trainings


class Playtest(PlaySession[Match]):
    def __init__(
        self, match: Match, bots: Mapping[str, Bot] | None, rng: Random, keeps_first: bool
    ) -> None:
        """With no `bots`, the match keeps its own, or else the design's own enemy plays.

        A restart draws again who begins, unless it `keeps_first`.
        """
        super().__init__(match, rng)
        self._keeps_first = keeps_first
        self._given = {saved_name(bot, match.design): bot for bot in (bots or {}).values()}
        self.trainings = Trainings()
        self._suggestion: Suggestion | None = None
        self._players: tuple[object, Players] | None = None
        self._selected: str | None = None
        self._is_preselected = False  # by the board, since the turn is that unit's
        self._threats: Threats | None = None
        self.shows_threats = False
        self._named = match, with_names(match)
        self._choices: Choices | None = None
        self.order: Order | None = None  # the one being aimed, or the weapon that was picked
        self.hover: Tile | None = None
        if bots is not None:
            self.set_bots(bots)
        self._has_chosen_bots = self.setup.bots is not None
        if not self._has_chosen_bots and not match.is_over:
            self.set_bots(own_enemy(match.design))
        self._first_bots = self.bots
        self._preselect()

    @property
    def named(self) -> Match:
        """The match to ask about whatever a person will read. Actions go to `match`."""
        if self._named[0] is not self.match:
            self._named = self.match, with_names(self.match)
        return self._named[1]

    @property
    def selected(self) -> Unit | None:
        return None if self._selected is None else self.named.unit(self._selected)

    @property
    def choices(self) -> Choices | None:
        """Those of the selected unit."""
        if (unit := self.selected) is None:
            return None
        if not (self._choices and self._choices.match is self.named and self._choices.unit is unit):
            self._choices = Choices(self.named, unit)
        return self._choices

    @property
    def threats(self) -> Threats:
        holding = {unit for unit, behaviour in self.behaviours.items() if behaviour == "hold"}
        kept = self._threats
        if kept is None or kept.match is not self.named or kept.holding != holding:
            kept = self._threats = Threats(self.named, holding)
        return kept

    @property
    def threat_filter(self) -> tuple[str | None, str | None] | None:
        """The enemy whose threats are shown, and the unit that they are to, each None for any."""
        unit = self.selected
        if self.match.is_over or self.is_bots_turn:
            return None
        if unit and unit.team != self.match.active_team:
            return unit.id, None
        return (None, self._selected) if self.shows_threats else None

    def toggle_threats(self) -> None:
        self.shows_threats = not self.shows_threats

    @property
    def behaviours(self) -> dict[str, Behaviour]:
        """By unit. A replay that does not say who played is taken to follow the design."""
        design = self.match.design
        return behaviours(design, own_enemy(design) if self.setup.bots is None else self.bots)

    @property
    def bots(self) -> dict[str, Bot]:
        names = self.setup.bots or {}
        return {
            team: self._bot_called(team, name) or self._stand_in(team, name)
            for team, name in names.items()
        }

    def _bot_called(self, team: str, name: str) -> Bot | None:
        design, given = self.match.design, self._given.get(name)
        # A resumed match may be of other numbers than those that a given bot was trained on.
        is_at_hand = given is not None and saved_name(given, design) == name
        bot = given if is_at_hand else saved_bot(name) or name
        with suppress(UsageError):  # a budget that is out of bounds
            return bot if bot is not None and can_play(design, team, bot) else None
        return None

    def _stand_in(self, team: str, name: str) -> Bot:
        """The same bot without its settings, if there is one."""
        return self._bot_called(team, name.partition(" (")[0]) or DEFAULT_BOT

    def caveat(self) -> str:
        return " ".join(
            f"The bot {name} is not at hand, so {self._stand_in(team, name)} plays {team}. "
            "To seat your own, use bf.play(match, bot)."
            for team, name in (self.setup.bots or {}).items()
            if self._bot_called(team, name) is None
        )

    def bot_choices(self) -> list[dict[str, Bot]]:
        """The choices of who plays: two people, or any bot that is at hand for either team."""
        known = [*self._first_bots.values(), *self.bots.values()]
        design, built_in = self.match.design, dict.fromkeys([BEHAVIOUR, *BANDS, *BOT_VERSIONS])
        named = {saved_name(bot, design): bot for bot in known}
        own = [bot for name, bot in named.items() if name not in built_in]
        bots = [*own, *(named.get(name, name) for name in built_in)]
        seats = ((team, bot) for bot in bots for team in design.teams)
        return [{}, *({team: bot} for team, bot in seats if can_play(design, team, bot))]

    def set_bots(self, bots: Mapping[str, Bot]) -> None:
        self._seat({team: saved_name(bot, self.match.design) for team, bot in bots.items()})
        self._has_chosen_bots = True
        self.deselect()
        self._preselect()

    def watch(self) -> None:
        super().watch()
        if not self._has_chosen_bots:
            self.setup = self.setup._replace(bots=None, seated_at=0)

    def take_over(self) -> str | None:
        """With no bots chosen, a person faces the design's own enemy, or else is to play."""
        message, design = super().take_over(), self.match.design
        if self.setup.bots is None:
            others = (team for team in design.teams if team != self.match.active_team)
            self._seat(own_enemy(design) or dict.fromkeys(others, DEFAULT_BOT))
        self._preselect()
        return message

    def _resumed_bots(self, match: Match) -> Mapping[str, str] | None:
        """Another design's own enemy comes with it, and this one's does not go there."""
        present = super()._resumed_bots(match)
        if match.design.id == self.match.design.id:
            return present
        kept = {team: bot for team, bot in (present or {}).items() if bot != BEHAVIOUR}
        return own_enemy(match.design) or kept

    def clear_selection(self) -> None:
        self.deselect()
        self.hover = None  # the board may have changed size
        self._suggestion = None
        self._preselect()

    def _preselect(self) -> None:
        """Select the unit whose turn it is, if there is no other to pick."""
        owner = self.match._turn_of
        is_open = owner in self.match.active_units and not (self.is_watching or self.is_bots_turn)
        if is_open and self._selected != owner:
            self._selected, self.order, self._is_preselected = owner, None, True

    def _next_first(self) -> str:
        match = self._opened_with
        return match.first if self._keeps_first else toss(match.design, self._rng)

    @property
    def players(self) -> Players:
        """It waits for any training."""
        key = design, bots = self.match.design, self.bots
        if self._players is None or self._players[0] != key:
            ready = {team: self.trainings.result(bot, design) for team, bot in bots.items()}
            self._players = key, Players(design, ready)
        return self._players[1]

    @property
    def is_bot_learning(self) -> bool:
        """Asking starts the training, if it is still to be done."""
        return not all(
            self.trainings.is_ready(bot, self.match.design) for bot in self.bots.values()
        )

    @property
    def suggested(self) -> tuple[Action, ...]:
        """What is left of the last hint, for as long as the person follows it."""
        is_shown = self._suggestion is not None and not (self.is_watching or self.is_bots_turn)
        return self._suggestion.actions_at(self.match) if self._suggestion and is_shown else ()

    def show_suggestion(self, fresh: Suggestion | None = None) -> bool:
        """Without a `fresh` one, the next part of the last. False if that no longer applies."""
        suggestion = fresh or self._suggestion
        if suggestion is None or (at := suggestion.place_of(self.match)) is None:
            return False
        if not self.suggested:
            self._suggestion = suggestion.shown_from(at)
            self.setup = self.setup._replace(hints=self.setup.hints + 1)
        return True

    @property
    def is_bots_turn(self) -> bool:
        return not self.is_watching and not self._is_persons_moment(self.match)

    def _is_persons_moment(self, match: Match) -> bool:
        return match.is_over or match.active_team not in (self.setup.bots or ())

    def plan_at(self, tile: Tile) -> Plan:
        """What a click on this tile would play: nothing if it only selects. A refusal raises."""
        if self.choices is None or self.is_watching:
            return ()
        return plan_at(self.choices, self.order, tile)

    def pointed_plan(self) -> Plan:
        """What a click would play where the pointer is."""
        return () if self.hover is None else self._plan_if_any(self.hover)

    def _plan_if_any(self, tile: Tile) -> Plan:
        with suppress(IllegalActionError):
            return self.plan_at(tile)
        return ()

    def click(self, tile: Tile) -> None:
        self.require_persons_turn()
        occupant = self.match.unit_at(tile)
        # A selection that the person did not make must not keep them from looking at an enemy.
        may_select = occupant and self._is_preselected and self.order is None
        if plan := self._plan_if_any(tile) if may_select else self.plan_at(tile):
            self._follow(plan)
        elif occupant:
            # Out of habit, people click a unit before they move it.
            is_second_click = occupant.id == self._selected and not self._is_preselected
            self.deselect()
            self._selected = None if is_second_click else occupant.id
        elif self.is_watching:
            raise IllegalActionError(REPLAY_REFUSAL)
        elif self.match.is_over:
            raise IllegalActionError("The match is over. Restart, or undo to try something else.")
        elif owner := self.match._turn_of:
            unit = self.named.unit(owner)
            reason = why_cannot_act(self.named, unit)
            raise IllegalActionError(reason or f"First click {unit._called}, whose turn it is.")
        else:
            raise IllegalActionError(f"First click a unit of team {self.match.active_team}.")

    def _follow(self, plan: Plan) -> None:
        """A free strike or a trigger may rule out the attack that was to follow a move."""
        after = self.match.apply(plan[0])
        for attack in plan[1:]:
            if reason := refusal(with_names(after), attack):
                self.notice = Notice(f"The attack is off. {reason}")
            else:
                after = after.apply(attack)
        self.advance(after)

    def pick_weapon(self, position: int) -> None:
        """Unlike its button, a key never puts a weapon down again, so it may be held."""
        weapons = weapon_orders(self.named, self.selected) if self.selected else []
        if position < len(weapons) and self.order != weapons[position] and not self.is_watching:
            self.give(weapons[position])

    def give(self, order: Order) -> None:
        """Start aiming an order, or stop if it is being aimed. One that needs no tile is played."""
        unit = self.selected
        if unit is None or order == self.order:
            self.order = None
        elif reason := why_not(self.named, unit, order):
            raise IllegalActionError(reason)
        elif order.needs_tile:
            self.order = order
        else:
            self.require_persons_turn()
            self._play(Hide(unit.id) if order.kind == "hide" else Reveal(unit.id))

    @property
    def can_cancel(self) -> bool:
        return self._selected is not None

    def cancel(self) -> None:
        """Stop aiming, or else deselect the unit."""
        if self.order is None:
            self.deselect()
        self.order = None

    def deselect(self) -> None:
        self._selected, self.order, self._is_preselected = None, None, False

    def step_cursor(self, across: int, down: int) -> None:
        """For the keyboard: point at the next column or row, from the selected unit at first."""
        match = self.match
        unit = self.selected or match.unit(next(iter(match.active_units), match.units[0].id))
        tile = (self.hover[0] + across, self.hover[1] + down) if self.hover else unit.at
        if tile in match.design.board:
            self.hover = tile

    def end_turn(self) -> None:
        self.require_persons_turn()
        self._play(End())

    def advance(self, after: Match) -> None:
        self._go_on_to(after)
        unit = self.selected
        if unit and why_cannot_act(after, unit):
            self.deselect()
        elif self.order and (self.order.is_aimed or unit is None or unit.has_attacked):
            self.order = None
        self._preselect()

    def require_persons_turn(self) -> None:
        if self.is_bots_turn:
            if is_compiling():
                raise IllegalActionError(f"Wait: the bot is being compiled, in {COMPILE_TIME}.")
            doing = "learning to play" if self.is_bot_learning else "playing"
            raise IllegalActionError(f"Wait: the bot is {doing} team {self.match.active_team}.")

    def _play(self, action: Action) -> None:
        if reason := refusal(self.named, action):
            raise IllegalActionError(reason)
        self.advance(self.match.apply(action))


def toss(scenario: Scenario, rng: Random) -> str:
    return scenario.first or rng.choice(scenario.team_ids)
