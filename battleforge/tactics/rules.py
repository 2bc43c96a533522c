"""The definition of the game: how a match starts, and what each action does to it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from battleforge.core.dice import checked_seed
from battleforge.core.errors import IllegalActionError, UsageError
from battleforge.core.frozen import FrozenDict
from battleforge.core.protocols import require_valid
from battleforge.core.words import suggestion
from battleforge.tactics import formulas
from battleforge.tactics.actions import Action, Attack, End, Move, Use, as_action
from battleforge.tactics.board import distance, tile_text
from battleforge.tactics.catalog import STATS, Catalog, Effect
from battleforge.tactics.legality import refusal
from battleforge.tactics.match import Match, Unit
from battleforge.tactics.scenario import Placement, Scenario


class Impact(NamedTuple):
    """What an attack or an ability does to one unit. Damage may exceed its health."""

    unit: Unit
    effect: Effect
    amount: int

    @property
    def defeats(self) -> bool:
        return self.effect == "deal_damage" and self.amount >= self.unit.health


def start(scenario: Scenario, first: str | None, seed: int) -> Match:
    require_valid(scenario)
    if first is None:
        first = scenario.first or scenario.team_ids[0]
    if first not in scenario.team_ids:
        raise UsageError(
            f"There is no team {first!r} to begin. {suggestion(first, scenario.teams)}"
        )
    units = tuple(deployed(scenario.catalog, *placed) for placed in scenario.placements())
    tally = FrozenDict(dict.fromkeys(scenario.teams, 0))
    return Match(scenario, checked_seed(seed), first, units, first, tally)


def deployed(catalog: Catalog, team: str, unit: Placement) -> Unit:
    archetype = catalog.archetypes[unit.archetype]
    health, attack, defense, speed = (
        archetype.bounds(stat).default if getattr(unit, stat) is None else getattr(unit, stat)
        for stat in STATS
    )
    return Unit(
        id=unit.id,
        team=team,
        archetype=unit.archetype,
        at=unit.at,
        health=health,
        max_health=health,
        attack=attack,
        defense=defense,
        speed=speed,
        abilities=archetype.abilities if unit.abilities is None else unit.abilities,
        actions_left=formulas.ACTIONS_PER_TURN,
    )


def apply(match: Match, given: Action | str) -> Match:
    action = as_action(given)
    if reason := refusal(match, action):
        raise IllegalActionError(f"Cannot play '{action}'. {reason}")
    if isinstance(action, End):
        after, words = _end_turn(match)
    elif isinstance(action, Move):
        after, words = _move(match, action)
    else:
        after, words = _strike(match, action)
    if after.is_over:
        words += f" {outcome_text(after)}."
    return replace(after, history=(*match.history, action), log=(*match.log, words))


def impacts(match: Match, action: Attack | Use) -> list[Impact]:
    """What a legal attack or ability would do. Previews show this, and `apply` carries it out."""
    actor = match.unit(action.unit)
    if isinstance(action, Attack):
        return [
            _impact(match, match.unit(action.target), "deal_damage", actor.attack + actor.bonus)
        ]
    ability = match.design.catalog.abilities[action.ability]
    return [
        _impact(match, unit, ability.effect, ability.value)
        for unit in match.units
        if unit.is_alive
        and (unit.team != actor.team) == ability.reaches_enemies
        and distance(unit.at, action.at) <= ability.radius
    ]


def outcome_text(match: Match) -> str:
    if match.reason == "round_limit":
        return f"Undecided after {match.round} rounds" if match.round > 1 else "Undecided"
    how = "holding the objective" if match.reason == "objective" else "defeating every enemy"
    return f"Team {match.winner} wins by {how}"


def _impact(match: Match, unit: Unit, effect: Effect, value: int) -> Impact:
    if effect == "deal_damage":
        value = formulas.damage(value, unit.defense, match.design.board.terrain(unit.at).defense)
    elif effect == "restore_health":
        value = formulas.restored(value, unit.health, unit.max_health)
    return Impact(unit, effect, value)


def _with_units(match: Match, changed: Iterable[Unit]) -> Match:
    by_id = {unit.id: unit for unit in changed}
    return replace(match, units=tuple(by_id.get(unit.id, unit) for unit in match.units))


def _move(match: Match, move: Move) -> tuple[Match, str]:
    unit = match.unit(move.unit)
    moved = replace(unit, at=move.to, actions_left=unit.actions_left - 1)
    words = f"{unit.id} moves from {tile_text(unit.at)} to {tile_text(move.to)}."
    return _with_units(match, [moved]), words


def _strike(match: Match, action: Attack | Use) -> tuple[Match, str]:
    results = impacts(match, action)
    after = _with_units(match, map(_affected, results))
    actor = after.unit(action.unit)
    actor = replace(
        actor,
        actions_left=actor.actions_left - 1,
        has_attacked=actor.has_attacked or isinstance(action, Attack),
        has_used_ability=actor.has_used_ability or isinstance(action, Use),
        damage_dealt=actor.damage_dealt
        + sum(min(r.amount, r.unit.health) for r in results if r.effect == "deal_damage"),
        healing=actor.healing + sum(r.amount for r in results if r.effect == "restore_health"),
        kills=actor.kills + sum(r.defeats for r in results),
    )
    after = _with_units(after, [actor])
    if all(unit.team == actor.team for unit in after.units if unit.is_alive):
        after = replace(after, winner=actor.team, reason="eliminated")
    if isinstance(action, Attack):
        deed = "attacks"
    else:
        deed = (
            f"uses {match.design.catalog.ability_label(action.ability)} on {tile_text(action.at)}"
        )
    return after, f"{actor.id} {deed}: {impacts_text(results)}."


def _affected(impact: Impact) -> Unit:
    unit, effect, amount = impact
    if effect == "deal_damage":
        lost = min(amount, unit.health)
        return replace(unit, health=unit.health - lost, damage_taken=unit.damage_taken + lost)
    if effect == "restore_health":
        return replace(unit, health=unit.health + amount)
    return replace(unit, bonus=amount)


def impacts_text(results: Iterable[Impact]) -> str:
    return "; ".join(map(_impact_text, results)) or "it reaches nobody"


def _impact_text(impact: Impact) -> str:
    unit, effect, amount = impact
    if effect == "restore_health":
        return f"{unit.id} regains {amount} health"
    if effect == "apply_buff":
        return f"{unit.id} gets +{amount} attack"
    rest = "and is defeated" if impact.defeats else f"({unit.health - amount} left)"
    return f"{unit.id} takes {amount} damage {rest}"


def _end_turn(match: Match) -> tuple[Match, str]:
    words = f"Team {match.active_team} ends its turn."
    if match.active_team != match.first:
        match, scoring = _complete_round(match)
        words += scoring
    if match.is_over:
        return match, words
    next_team = next(team for team in match.design.teams if team != match.active_team)
    rested = (
        replace(
            unit,
            actions_left=formulas.ACTIONS_PER_TURN,
            bonus=0,
            has_attacked=False,
            has_used_ability=False,
        )
        for unit in match.units
        if unit.team == next_team and unit.is_alive
    )
    return replace(_with_units(match, rested), active_team=next_team), words


def _complete_round(match: Match) -> tuple[Match, str]:
    victory, words = match.design.victory, ""
    if victory.objective is not None and (holder := match.unit_at(victory.objective)):
        held = match.objective_tally[holder.team] + 1
        tally = FrozenDict({**match.objective_tally, holder.team: held})
        match = replace(match, objective_tally=tally)
        words = f" {holder.id} holds the objective for {holder.team}: {held} of {victory.rounds}."
        if held == victory.rounds:
            return replace(match, winner=holder.team, reason="objective"), words
    if match.round == match.design.max_rounds:
        return replace(match, reason="round_limit"), words
    return replace(match, round=match.round + 1), words
