"""What a strong bot would do in a person's place, for the Hint button. It plays nothing."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from battleforge.analysis.tactics.players import Players
from battleforge.core.dice import match_seed
from battleforge.core.drawing import palette
from battleforge.core.drawing.shapes import Shape, Style
from battleforge.core.protocols import Bot
from battleforge.core.text.words import listed
from battleforge.tactics.grid.board import Tile, path_to, tile_text
from battleforge.tactics.picture.layout import Layout
from battleforge.tactics.picture.tokens import badge
from battleforge.tactics.rules import actions
from battleforge.tactics.rules.actions import Action
from battleforge.tactics.rules.effects import Impact
from battleforge.tactics.rules.legality import refusal
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.movement import routes
from battleforge.tactics.rules.narration import with_weapon
from battleforge.tactics.text.turn_text import end_label
from battleforge.widgets.tactics.board.previews import label_size, outlined_line

COLOUR = "#19e3ff"
Travel = actions.Move | actions.Run | actions.Charge


class Suggestion(NamedTuple):
    """A whole turn, as the bot imagined it. A person is shown one unit's part at a time."""

    moments: Sequence[Match]
    shown: int = 0  # how many of its actions

    def place_of(self, match: Match) -> int | None:
        """How far a person has followed it, if the dice have fallen as imagined too."""
        at = len(match.history) - len(self.moments[0].history)
        if not 0 <= at < len(self.moments) - 1:
            return None
        imagined = replace(self.moments[at], seed=match.seed, log=match.log)
        return at if imagined == match else None

    def shown_from(self, at: int) -> "Suggestion":
        """The next action, with what the same unit would do where a move takes it."""
        first, *later = (each.history[-1] for each in self.moments[at + 1 : at + 3])
        goes_on = isinstance(first, Travel) and any(
            not isinstance(each, actions.End) and each.unit == first.unit for each in later
        )
        return self._replace(shown=at + 1 + goes_on)

    def actions_at(self, match: Match) -> tuple[Action, ...]:
        at = self.place_of(match)
        ahead = () if at is None else self.moments[at + 1 : self.shown + 1]
        return tuple(each.history[-1] for each in ahead)


def adviser(match: Match) -> str:
    """No bot is trained for a team that has a behaviour."""
    return "search" if match.active_team in match.design.fixed_teams else "expert"


def suggest(match: Match, bot: Bot) -> Suggestion:
    """The bot is never given the match's seed, so it cannot know the dice."""
    imagined = replace(match, seed=match_seed(0, len(match.history)))
    turn = Players(match.design, {match.active_team: bot}).take_turn(imagined)
    moments = [imagined]
    for action in (each.history[-1] for each in turn):
        if moments[-1].is_over or refusal(moments[-1], action):
            break
        if not _is_idle(moments[-1], after := moments[-1].apply(action)):
            moments.append(after)
    return Suggestion(moments)


def _is_idle(before: Match, after: Match) -> bool:
    """As healing the unhurt is. It costs a bot nothing, but would puzzle a person."""
    step = after._steps[-1]
    if not isinstance(step.action, actions.Use) or after.dice_rolled > before.dice_rolled:
        return False
    changes = (each.amount or each.absorbed or each.stat for each in step.all_of(Impact))
    # Where teams pick their units, acting is how one is picked.
    return not any(changes) and after._turn_of == before._turn_of


def suggestion_text(match: Match, plan: Sequence[Action]) -> str:
    """It follows "would"."""
    if isinstance(plan[0], actions.End):
        return f"press {end_label(match)}."
    steps = listed((_step_text(match, each) for each in plan), "and then")
    return f"have {match.unit(plan[0].unit)._called} {steps}."


def _step_text(match: Match, action: Action) -> str:
    catalog = match.design.catalog
    match action:
        case actions.Move() | actions.Run():
            return f"{action.kind} to {tile_text(action.to)}"
        case actions.Charge():
            return f"charge {match.unit(action.target)._called}, ending at {tile_text(action.to)}"
        case actions.Attack():
            return (
                f"attack {match.unit(action.target)._called}{with_weapon(action.weapon, catalog)}"
            )
        case actions.Shoot():
            weapon = catalog.weapon_label(action.weapon)
            return f"shoot {weapon} at {match.unit(action.target)._called}"
        case actions.Use():
            other = match.unit_at(action.at)
            whom = f" ({other._called})" if other and other.id != action.unit else ""
            return f"use {catalog.ability_label(action.ability)} on {tile_text(action.at)}{whom}"
        case actions.Face():
            return f"face {action.facing}"
        case actions.Hide():
            return "hide"
    return "come out of hiding"


def suggestion_marks(
    layout: Layout, match: Match, plan: Sequence[Action]
) -> tuple[list[Shape], list[Shape]]:
    """Under the units and over them: the unit, its path, and a number where each step aims."""
    if not plan or isinstance(first := plan[0], actions.End):
        return [], []
    unit, aims = match.unit(first.unit), [_aim(match, each) for each in plan]
    under: list[Shape] = [layout.tile_shape(unit.at, Style(COLOUR, palette.INK, 2), inset=1)]
    over: list[Shape] = []
    if isinstance(first, Travel):
        path = path_to(routes(match, unit, math.inf), first.to)
        under += outlined_line(tuple(map(layout.point, path)), COLOUR)
    for tile in dict.fromkeys(filter(None, aims)):
        under.append(layout.tile_shape(tile, Style(COLOUR + "80", palette.INK, 2), inset=1))
        numbers = ", ".join(str(at) for at, aim in enumerate(aims, 1) if aim == tile)
        corner = layout.point(tile, 0.85, 0.15)
        over += badge(*corner, numbers, label_size(layout), COLOUR, palette.INK)
    return under, over


def _aim(match: Match, action: Action) -> Tile | None:
    if isinstance(action, Travel):
        return action.to
    if isinstance(action, actions.Attack | actions.Shoot):
        return match.unit(action.target).at
    return action.at if isinstance(action, actions.Use) else None
