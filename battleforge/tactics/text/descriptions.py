"""Catalog entries and states of play in words, made from their data."""

from collections.abc import Iterable, Sequence
from html import escape

from battleforge.core.supplied import supplies
from battleforge.tactics.grid.terrain import Terrain
from battleforge.tactics.model.catalog import STATS, Bounds, Catalog
from battleforge.tactics.rules.goals import outcome_text
from battleforge.tactics.rules.match import Match
from battleforge.tactics.text.effect_text import ability_text, weapon_text


def terrain_text(catalog: Catalog, terrain: Terrain) -> str:
    """Cover and sight are named only where the catalog gives them a use."""
    is_skirmish = catalog.rules.skirmish
    facts = {
        f"cost {terrain.move_cost}" if terrain.is_passable else "impassable": True,
        f"+{terrain.defense} defense": terrain.is_passable and terrain.defense,
        "cover": terrain.is_passable and terrain.cover and is_skirmish,
        "blocks sight": terrain.blocks_sight and catalog.uses_sight,
    }
    return ", ".join(fact for fact, holds in facts.items() if holds)


def state_text(match: Match) -> str:
    if match.is_over and match.winner is None:
        return outcome_text(match)
    if match.is_over:
        return f"{outcome_text(match)} in round {match.round}"
    return f"Round {match.round}, {match.active_team} to play"


@supplies(Match.__repr__)
def _match_repr(match: Match) -> str:
    health = " ".join(f"{unit.id}={unit.health}" for unit in match.units)
    return f"<Match of {match.design.id}: {state_text(match)}; health {health}>"


@supplies(Catalog._repr_html_)
def catalog_html(catalog: Catalog) -> str:
    archetypes = (
        [
            name,
            *(_bounds_text(archetype.bounds(stat)) for stat in STATS),
            ", ".join(map(catalog.ability_label, archetype.abilities)),
            *([", ".join(map(catalog.weapon_label, archetype.weapons))] if catalog.weapons else []),
        ]
        for name, archetype in catalog.archetypes.items()
    )
    abilities = (
        [name, catalog.ability_label(name), ability_text(ability)]
        for name, ability in catalog.abilities.items()
    )
    weapons = [
        [name, catalog.weapon_label(name), weapon_text(weapon)]
        for name, weapon in catalog.weapons.items()
    ]
    terrain = (
        [name, entry.symbol, terrain_text(catalog, entry)]
        for name, entry in catalog.terrain.items()
    )
    return (
        _table(["archetype", *STATS, "abilities", *["weapons"] * bool(weapons)], archetypes)
        + _table(["ability", "label", "what it does"], abilities)
        + (_table(["weapon", "label", "what it does"], weapons) if weapons else "")
        + _table(["terrain", "symbol", "what it does"], terrain)
    )


def _bounds_text(bounds: Bounds) -> str:
    if bounds.lowest == bounds.highest:
        return str(bounds.default)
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
