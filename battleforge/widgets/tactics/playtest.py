"""What clicks on the board mean. It holds no widget, and asks the rules about everything."""

from collections.abc import Mapping
from random import Random

from battleforge.analysis.seating import DEFAULT_BOT
from battleforge.analysis.tactics.players import Players
from battleforge.core.errors import IllegalActionError
from battleforge.core.protocols import Bot
from battleforge.tactics.actions import Action, End, Hide, Reveal
from battleforge.tactics.board import Tile
from battleforge.tactics.bots import BOT_VERSIONS
from battleforge.tactics.legality import refusal, why_cannot_act
from battleforge.tactics.match import Match
from battleforge.tactics.scenario import Scenario
from battleforge.tactics.units import Unit
from battleforge.widgets.sitting import REPLAY_REFUSAL, Sitting
from battleforge.widgets.tactics.orders import Order, ordered_action, plain_action, why_not


class Playtest(Sitting[Match]):
    def __init__(
        self, match: Match, bots: Mapping[str, Bot], coin: Random, keeps_first: bool
    ) -> None:
        """A restart tosses the `coin` again for who begins, unless it `keeps_first`."""
        super().__init__(match, coin)
        self._keeps_first = keeps_first
        self._own_bots = [bot for bot in bots.values() if callable(bot) or bot not in BOT_VERSIONS]
        self._bots = dict(bots)
        self._players: tuple[object, Players] | None = None
        self._selected: str | None = None
        self.order: Order | None = None  # the one being aimed
        self.hover: Tile | None = None
        self._has_chosen_bots = bool(bots)

    @property
    def selected(self) -> Unit | None:
        return None if self._selected is None else self.match.unit(self._selected)

    @property
    def bots(self) -> dict[str, Bot]:
        return {team: bot for team, bot in self._bots.items() if team in self.match.design.teams}

    def seatings(self) -> list[dict[str, Bot]]:
        """The choices of who plays: two people, or any bot that is at hand for either team."""
        bots: list[Bot] = [*self._own_bots, *sorted(BOT_VERSIONS)]
        return [{}, *({team: bot} for bot in bots for team in self.match.design.teams)]

    def seat(self, bots: Mapping[str, Bot]) -> None:
        self._bots, self._has_chosen_bots = dict(bots), True
        self.deselect()

    def take_over(self) -> None:
        """A person plays on for the team whose turn it is, unless the bots have been chosen."""
        super().take_over()
        match = self.match
        if not self._has_chosen_bots:
            self._bots = {
                team: DEFAULT_BOT for team in match.design.teams if team != match.active_team
            }

    def put_down(self) -> None:
        self.deselect()
        self.hover = None  # the board may have changed size

    def _next_first(self) -> str:
        return self.match.first if self._keeps_first else toss(self.match.design, self._coin)

    @property
    def players(self) -> Players:
        key = self.match.design, self.bots
        if self._players is None or self._players[0] != key:
            self._players = key, Players(*key)
        return self._players[1]

    @property
    def is_bots_turn(self) -> bool:
        return not self.is_watching and not self._is_persons_moment(self.match)

    def _is_persons_moment(self, match: Match) -> bool:
        return match.is_over or match.active_team not in self._bots

    def action_at(self, tile: Tile) -> Action | None:
        """What a click on this tile would try to play; None if it would only select."""
        unit = self.selected
        if unit is None or self.is_watching:
            return None
        if self.order is not None:
            return ordered_action(self.match, unit, self.order, tile)
        return plain_action(self.match, unit, tile)

    def pointed_action(self) -> Action | None:
        """The legal action, if any, that a click would play where the pointer is."""
        try:
            action = None if self.hover is None else self.action_at(self.hover)
        except IllegalActionError:
            return None
        return None if action is None or refusal(self.match, action) else action

    def click(self, tile: Tile) -> None:
        self._require_persons_turn()
        if action := self.action_at(tile):
            self._play(action)
        elif occupant := self.match.unit_at(tile):
            self._selected = None if occupant.id == self._selected else occupant.id
        elif self.is_watching:
            raise IllegalActionError(REPLAY_REFUSAL)
        elif self.match.is_over:
            raise IllegalActionError("The match is over. Restart, or undo to try something else.")
        else:
            raise IllegalActionError(f"First click a unit of team {self.match.active_team}.")

    def give(self, order: Order) -> None:
        """Start aiming an order, or stop if it is being aimed. One that needs no tile is played."""
        unit = self.selected
        if unit is None or order == self.order:
            self.order = None
        elif reason := why_not(self.match, unit, order):
            raise IllegalActionError(reason)
        elif order.needs_tile:
            self.order = order
        else:
            self._require_persons_turn()
            self._play(Hide(unit.id) if order.kind == "hide" else Reveal(unit.id))

    def cancel(self) -> None:
        """Stop aiming, or else put the selected unit down."""
        if self.order is None:
            self._selected = None
        self.order = None

    def deselect(self) -> None:
        self._selected = self.order = None

    def end_turn(self) -> None:
        self._require_persons_turn()
        self._play(End())

    def advance(self, after: Match) -> None:
        self._timeline.extend([after])
        self.order = None
        if (unit := self.selected) and why_cannot_act(after, unit):
            self.deselect()

    def _require_persons_turn(self) -> None:
        if self.is_bots_turn:
            raise IllegalActionError(f"Wait: the bot is playing team {self.match.active_team}.")

    def _play(self, action: Action) -> None:
        if reason := refusal(self.match, action):
            raise IllegalActionError(reason)
        self.advance(self.match.apply(action))


def toss(scenario: Scenario, coin: Random) -> str:
    return scenario.first or coin.choice(scenario.team_ids)
