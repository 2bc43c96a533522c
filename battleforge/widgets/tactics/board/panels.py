"""The text beside the board. Jinja escapes whatever a designer wrote."""

from typing import NamedTuple

from battleforge.core.drawing.colours import team_colours
from battleforge.core.model.own_stats import is_number_stat
from battleforge.core.text.words import counted, listed
from battleforge.tactics.picture.marks import mark_of
from battleforge.tactics.rules.actions import End
from battleforge.tactics.rules.events import Triggered
from battleforge.tactics.rules.goal_text import goal_text, outcome_text
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.movement import entry_costs
from battleforge.tactics.rules.narration import lasting_text, weapon_words
from battleforge.tactics.rules.turns import pending_bonus
from battleforge.tactics.rules.units import Unit, changed_stats
from battleforge.tactics.text.descriptions import shown_stats, stat_text
from battleforge.tactics.text.effect_text import weapon_text
from battleforge.tactics.text.names import in_words
from battleforge.tactics.text.story import told_log, told_opening
from battleforge.tactics.text.turn_text import (
    STANDINGS,
    actions_text,
    places,
    teams_to_come,
)
from battleforge.widgets.parts import macros
from battleforge.widgets.tactics.board import seats, stakes
from battleforge.widgets.tactics.board.hints import Hint
from battleforge.widgets.tactics.board.orders import readiness
from battleforge.widgets.tactics.board.playtest import Playtest

_macros = macros(
    "tactics/board/panels.html",
    actions_text=actions_text,
    behaviour_help=seats.BEHAVIOUR_HELP,
    goal_sentence=stakes.goal_sentence,
    last_round=stakes.last_round,
    player_name=seats.player_name,
    progress=stakes.progress,
    standings=STANDINGS,
    counted=counted,
    goal_text=goal_text,
    lasting_text=lasting_text,
    in_words=in_words,
    weapon_words=weapon_words,
    mark_of=mark_of,
    readiness=readiness,
    weapon_text=weapon_text,
    outcome_text=outcome_text,
    team_colours=team_colours,
)


def scoreboard_html(playtest: Playtest) -> str:
    match, bots = playtest.named, {} if playtest.is_watching else playtest.bots
    groups: dict[str, dict[str, list[Unit]]] = {team: {} for team in match.design.teams}
    for unit_id, behaviour in playtest.behaviours.items():
        unit = match.unit(unit_id)
        groups[unit.team].setdefault(behaviour, []).append(unit)
    return str(_macros["scoreboard"](match, bots, any(match.design.goals()), groups))


def turns_html(match: Match) -> str:
    """Empty where a turn is a whole team's."""
    if not (shown := places(match)):
        return ""
    return str(_macros["turns"](match, shown, None if match._order else teams_to_come(match)))


def _shown_unit(playtest: Playtest) -> Unit | None:
    """The one under the pointer, or else the selected one."""
    return (playtest.hover and playtest.named.unit_at(playtest.hover)) or playtest.selected


class Figure(NamedTuple):
    """A stat on a card."""

    text: str
    stat: str = ""
    is_changed: bool = False
    was: int | None = None


def unit_html(playtest: Playtest) -> str:
    match, unit = playtest.named, _shown_unit(playtest)
    catalog = match.design.catalog
    stats = shown_stats(catalog)
    has_traits = not all(map(is_number_stat, catalog.declared("unit").values()))
    if unit is None:
        return str(_macros["empty_card"](len(stats), has_traits))
    changed = changed_stats(match.design, unit)
    figures = [
        Figure(_number_text(match, unit, stat), stat, stat in changed, changed.get(stat))
        for stat in stats
    ]
    traits = [
        Figure(stat_text(stat, value), stat, stat in changed)
        for stat, value in unit.stats.items()
        if not is_number_stat(value)
        and (value or stat in changed)
        and stat not in match.design._programs.working_stats
    ]
    return str(_macros["unit_card"](match, unit, figures, traits, has_traits))


def _number_text(match: Match, unit: Unit, stat: str) -> str:
    """With what shields, a weapon, a bonus or the ground add to it."""
    catalog, extra = match.design.catalog, 0
    if stat == "health":
        return f"{unit.health}/{unit.max_health}" + f" +{unit.shield}" * bool(unit.shield)
    if stat == "attack":
        weapon = catalog.best_melee(unit.weapons)
        extra = (catalog.skirmish_weapons[weapon].attack_bonus or 0) if weapon else 0
        extra += pending_bonus(match, unit)
    elif stat == "defense" and catalog.combat is None:
        extra = match.design.board.terrain(unit.at).defense
    value = unit.stats[stat] if stat in unit.stats else getattr(unit, stat)
    return f"{value} +{extra}" if extra else str(value)


def notes_html(playtest: Playtest) -> str:
    """What the card has no room for. Why a unit cannot shoot is always about the selected one."""
    match, unit = playtest.named, _shown_unit(playtest)
    shooter = playtest.selected or unit
    faults = match.why_cannot_shoot(shooter.id) if shooter and shooter.facing else []
    if unit is None:
        return ""
    behaviour, costs = playtest.behaviours.get(unit.id), _costs_text(match, unit)
    return str(_macros["notes"](match, unit, shooter, faults, behaviour, costs))


def _costs_text(match: Match, unit: Unit) -> str:
    """Empty unless units pay differently, since the key under the board then says it all."""
    if match.design.catalog.movement.cost is None:
        return ""
    costs, terrains = entry_costs(match, unit), match.design.board.terrain_ids
    paid = ", ".join(f"{each} {costs[each]}" for each in terrains if each in costs)
    barred = listed((each for each in terrains if each not in costs), "or")
    return ". ".join(filter(None, [paid, barred and f"It cannot enter {barred}"]))


def log_lines(match: Match, most: int) -> list[tuple[str, str, bool]]:
    def colour(team: str) -> str:
        return team_colours(match.design.team_ids, team).body

    start = max(0, len(match.history) - most)
    lines = [
        (colour(step.team), words, isinstance(step.action, End) and not step.all_of(Triggered))
        for step, words in zip(match._steps[start:], told_log(match, start), strict=True)
    ]
    opening = told_opening(match)
    return [(colour(match.first), opening, False), *lines] if opening else lines


def forecast_html(match: Match, hint: Hint | None) -> str:
    """Empty unless the hint has more to say than the status line does."""
    if hint and hint.weapons:
        return str(_macros["weapons"](match, hint.weapons))
    return str(_macros["forecast"](match, hint.outcomes)) if hint and hint.outcomes else ""
