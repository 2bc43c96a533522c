"""Catalog entries and states of play in words, made from their data."""

from itertools import starmap

from battleforge.core.model.own_stats import OwnValue
from battleforge.core.supplied import supplies
from battleforge.core.text.words import listed
from battleforge.tactics.grid.terrain import Terrain
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.catalog_tables import IDLE_STATS
from battleforge.tactics.rules.goal_text import Called, outcome_text
from battleforge.tactics.rules.match import Match
from battleforge.tactics.text.effect_text import own_stats_text
from battleforge.tactics.text.names import in_words

MOST_ARCHETYPES_NAMED = 2


def shown_stats(catalog: Catalog) -> list[str]:
    """A unit's numbers, but for an attack or defense that nothing reads."""
    idle = catalog.unread_stats & IDLE_STATS.keys()
    return [stat for stat in catalog.number_stats if stat not in idle]


def _has_use(catalog: Catalog, terrain_stat: str) -> bool:
    if terrain_stat in catalog._programs.reads("terrain"):
        return True
    if terrain_stat == "cover":
        return catalog.rules.skirmish
    return not catalog.combat or any(e.type == "deal_damage" for e in catalog.effects_in_use())


def terrain_text(catalog: Catalog, terrain: Terrain, unit_cost: str | None = None) -> str:
    """It names what has a use, and the own stats that are not at their defaults."""
    cost, usual = _cost_text(catalog, terrain), catalog.declared("terrain")
    is_open = cost is not None
    own = {key: value for key, value in terrain.own.items() if value != usual.get(key)}
    facts = {
        unit_cost or cost or "impassable": True,
        f"+{terrain.defense} defense": is_open and terrain.defense and _has_use(catalog, "defense"),
        "cover": is_open and terrain.cover and _has_use(catalog, "cover"),
        "blocks sight": terrain.blocks_sight and catalog.uses_sight,
        **dict.fromkeys(starmap(stat_text, own.items()), True),
    }
    return ", ".join(fact for fact, holds in facts.items() if holds)


def _cost_text(catalog: Catalog, terrain: Terrain) -> str | None:
    """None if no unit can enter it."""
    name = next((name for name, each in catalog.terrain.items() if each == terrain), None)
    if catalog.movement.cost is None or name is None or not catalog.archetypes:
        return f"cost {terrain.move_cost}" if terrain.is_passable else None
    costs = {kind: catalog.entry_costs(kind).get(name) for kind in catalog.archetypes}
    able = {kind: cost for kind, cost in costs.items() if cost is not None}
    if not able:
        return None
    least, most = min(able.values()), max(able.values())
    text = f"cost {least}" if least == most else f"cost {least} to {most} by unit"
    barred = [kind for kind in costs if kind not in able]
    if not barred:
        return text
    if min(len(able), len(barred)) > MOST_ARCHETYPES_NAMED:
        return f"{text}, impassable to some"
    if len(able) < len(barred):
        return f"{text}, only for {listed(able)}"
    return f"{text}, impassable to {listed(barred)}"


def stat_text(stat: str, value: OwnValue) -> str:
    """Unlike in a list of own stats, one that is false or empty is said to be so."""
    return own_stats_text({stat: value}) or f"no {stat.replace('_', ' ')}"


def state_text(match: Match, called: Called = str) -> str:
    if match.is_over and (match.winner is None or match.reason == "survive"):
        return outcome_text(match, called)
    if match.is_over:
        return f"{outcome_text(match, called)} in round {match.round}"
    whose = team = match.active_team
    if match._turn_of:
        name = called(match._turn_of)
        whose = name if name.startswith(f"{in_words(team)} ") else f"{name} of {team}"
    return f"Round {match.round}, {whose} to play"


@supplies(Match.__repr__)
def _match_repr(match: Match) -> str:
    health = " ".join(f"{unit.id}={unit.health}" for unit in match.units)
    return f"<Match of {match.design.id}: {state_text(match)}; health {health}>"
