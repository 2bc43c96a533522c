"""Catalog entries and states of play in words, made from their data."""

from collections.abc import Iterable, Sequence
from html import escape

from battleforge.core.words import counted
from battleforge.tactics.board import tile_text
from battleforge.tactics.catalog import STATS, Ability, Bounds, Catalog, Terrain
from battleforge.tactics.match import Match
from battleforge.tactics.rules import outcome_text
from battleforge.tactics.scenario import Scenario

_AIMED_AT = {"ally": "a friend", "enemy": "an enemy", "tile": "a tile"}


def ability_text(ability: Ability) -> str:
    does = {
        "restore_health": f"Restores {ability.value} health to",
        "deal_damage": f"Deals {ability.value} damage, less defense, to",
        "apply_buff": f"Gives +{ability.value} attack this turn to",
    }[ability.effect]
    aim = "the caster"
    if ability.target != "self":
        aim = f"{_AIMED_AT[ability.target]} within {ability.range}"
    direct = ("enemy",) if ability.reaches_enemies else ("ally", "self")
    if ability.radius == 0 and ability.target in direct:
        return f"{does} {aim}."
    side = "enemies" if ability.reaches_enemies else "friends"
    return f"{does} {side} up to {ability.radius} from {aim}."


def terrain_text(terrain: Terrain) -> str:
    if not terrain.is_passable:
        return "impassable"
    return f"cost {terrain.move_cost}" + (
        f", +{terrain.defense} defense" if terrain.defense else ""
    )


def goal_text(scenario: Scenario) -> str:
    victory = scenario.victory
    if victory.condition == "eliminate_all":
        return "Defeat every enemy"
    where = tile_text(victory.objective) if victory.objective else "the objective"
    return f"Hold {where} for {counted(victory.rounds or 0, 'round')}"


def state_text(match: Match) -> str:
    if match.reason == "round_limit":
        return outcome_text(match)
    if match.is_over:
        return f"{outcome_text(match)} in round {match.round}"
    return f"Round {match.round}, {match.active_team} to play"


def catalog_html(catalog: Catalog) -> str:
    archetypes = (
        [
            name,
            *(_bounds_text(archetype.bounds(stat)) for stat in STATS),
            ", ".join(map(catalog.ability_label, archetype.abilities)),
        ]
        for name, archetype in catalog.archetypes.items()
    )
    abilities = (
        [name, catalog.ability_label(name), ability_text(ability)]
        for name, ability in catalog.abilities.items()
    )
    terrain = ([name, entry.symbol, terrain_text(entry)] for name, entry in catalog.terrain.items())
    return (
        _table(["archetype", *STATS, "abilities"], archetypes)
        + _table(["ability", "label", "what it does"], abilities)
        + _table(["terrain", "symbol", "what it does"], terrain)
    )


def _bounds_text(bounds: Bounds) -> str:
    return f"{bounds.default} ({bounds.lowest} to {bounds.highest})"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        inside = "".join(f'<{tag} style="text-align:left">{escape(c)}</{tag}>' for c in cells)
        return f"<tr>{inside}</tr>"

    body = "".join(line("td", row) for row in rows)
    # The classes keep a notebook from reading a designer's $ signs as mathematics.
    return (
        '<table class="tex2jax_ignore mathjax_ignore" style="margin-left:0">'
        f"<thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"
    )
