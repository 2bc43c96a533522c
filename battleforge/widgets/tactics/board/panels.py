"""The text beside the board. Jinja escapes whatever a designer wrote."""

from collections.abc import Iterable

from battleforge.analysis.tactics.players import bot_name
from battleforge.core.drawing.colours import team_colours
from battleforge.core.text.words import counted
from battleforge.tactics.picture.marks import mark_of
from battleforge.tactics.rules.actions import End
from battleforge.tactics.rules.goals import goal_text, outcome_text
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.narration import lasting_text
from battleforge.tactics.rules.units import Unit
from battleforge.tactics.text.effect_text import weapon_text
from battleforge.widgets.parts import macros
from battleforge.widgets.tactics.board.hints import Outcome
from battleforge.widgets.tactics.board.orders import readiness
from battleforge.widgets.tactics.board.playtest import Playtest

_macros = macros(
    "tactics/board/panels.html",
    bot_name=bot_name,
    counted=counted,
    goal_text=goal_text,
    lasting_text=lasting_text,
    mark_of=mark_of,
    readiness=readiness,
    weapon_text=weapon_text,
    outcome_text=outcome_text,
    team_colours=team_colours,
)


def scoreboard_html(playtest: Playtest) -> str:
    return str(_macros["scoreboard"](playtest.match, {} if playtest.is_watching else playtest.bots))


def _shown_unit(playtest: Playtest) -> Unit | None:
    """The one under the pointer, or else the selected one."""
    return (playtest.hover and playtest.match.unit_at(playtest.hover)) or playtest.selected


def unit_html(playtest: Playtest) -> str:
    match, unit = playtest.match, _shown_unit(playtest)
    weapon = unit and match.design.catalog.best_melee(unit.weapons)
    bonus = weapon and match.design.catalog.skirmish_weapons[weapon].attack_bonus
    return str(_macros["unit_card"](match, unit, bonus or 0))


def notes_html(playtest: Playtest) -> str:
    """What the card has no room for. Why a unit cannot shoot is always about the selected one."""
    match, unit = playtest.match, _shown_unit(playtest)
    shooter = playtest.selected or unit
    faults = match.why_cannot_shoot(shooter.id) if shooter and shooter.facing else []
    return str(_macros["notes"](match, unit, shooter, faults)) if unit else ""


def log_lines(match: Match) -> list[tuple[str, str, bool]]:
    return [
        (team_colours(match.design.team_ids, step.team).body, words, isinstance(step.action, End))
        for step, words in zip(match._steps, match.log, strict=True)
    ]


def outcomes_html(match: Match, outcomes: Iterable[Outcome]) -> str:
    return str(_macros["forecast"](match, outcomes))
