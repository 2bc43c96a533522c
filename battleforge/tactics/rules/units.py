"""A unit in a match, and how it starts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from battleforge.core.frozen import FrozenDict
from battleforge.core.model.own_stats import OwnValue
from battleforge.core.states import Immutable
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.grid.sight import Facing, facing_towards
from battleforge.tactics.model.effects import EffectType
from battleforge.tactics.model.entries import STATS
from battleforge.tactics.model.scenario import Placement, Scenario
from battleforge.tactics.rules import arithmetic


class EffectSource(NamedTuple):
    """Where in the catalog an effect is written."""

    table: Literal["abilities", "weapons"]
    id: str
    position: int


class Lasting(NamedTuple):
    type: EffectType
    value: int  # of a shield, what is left
    turns: int | None
    source: EffectSource
    by: str  # the unit that gave it
    clock: str  # the unit: it counts down as that gets its actions, or would if it lived


class Base(NamedTuple):
    attack: int
    defense: int
    speed: int


@dataclass(frozen=True)
class Unit(Immutable):
    """`attack`, `defense` and `speed` include lasting changes; `base` has them without."""

    id: str
    team: str
    archetype: str
    at: Tile
    health: int
    max_health: int
    attack: int
    defense: int
    speed: int
    base: Base
    abilities: tuple[str, ...]
    actions_left: int
    bonus: int = 0
    has_attacked: bool = False
    has_used_ability: bool = False
    damage_dealt: int = 0
    damage_taken: int = 0
    healing: int = 0
    kills: int = 0
    lasting: tuple[Lasting, ...] = ()  # oldest first
    cooldowns: Mapping[str, int] = FrozenDict()  # turns until each waiting ability is ready
    charges: Mapping[str, int] = FrozenDict()  # uses left, of the abilities that have a limit
    weapons: tuple[str, ...] = ()
    facing: Facing | None = None  # only under the skirmish rules, like hiding, runs and charges
    is_hidden: bool = False
    has_moved: bool = False
    has_run: bool = False
    has_charged: bool = False
    stats: Mapping[str, OwnValue] = FrozenDict()  # its own ones, as they are now
    _name: str = field(default="", compare=False, repr=False)  # only in a board's own copy

    @property
    def _called(self) -> str:
        """In a refusal."""
        return self._name or self.id

    @property
    def is_alive(self) -> bool:
        return self.health > 0

    @property
    def shield(self) -> int:
        return self.total("shield")

    def total(self, effect_type: str) -> int:
        """The sum of its lasting effects of one type."""
        return sum(each.value for each in self.lasting if each.type == effect_type)


def deployment(scenario: Scenario) -> tuple[Unit, ...]:
    """The units as the file gives them, before any trigger has run."""
    return tuple(deployed(scenario, *placed) for placed in scenario.placements())


def deployed(scenario: Scenario, team: str, unit: Placement) -> Unit:
    catalog = scenario.catalog
    archetype = catalog.archetypes[unit.archetype]
    health, attack, defense, speed = (
        archetype.bounds(stat).default if getattr(unit, stat) is None else getattr(unit, stat)
        for stat in STATS
    )
    abilities = archetype.abilities if unit.abilities is None else unit.abilities
    weapons = archetype.weapons if catalog.combat and unit.named_weapons is None else unit.weapons
    limits = ((name, catalog.abilities[name].charges) for name in abilities)
    return Unit(
        id=unit.id,
        team=team,
        archetype=unit.archetype,
        at=unit.at,
        health=unit.starting_health or health,
        max_health=health,
        attack=attack,
        defense=defense,
        speed=speed,
        base=Base(attack, defense, speed),
        abilities=abilities,
        actions_left=arithmetic.ACTIONS_PER_TURN,
        charges=FrozenDict({name: limit for name, limit in limits if limit is not None}),
        weapons=weapons if catalog.uses_weapons else (),
        facing=opening_facing(scenario, team, unit),
        stats=FrozenDict(scenario.own_stats(unit)),
    )


def changed_stats(scenario: Scenario, unit: Unit) -> dict[str, int]:
    """Those that scripts have changed, each as it was when the unit was deployed."""
    if not scenario._programs.sets() - {"health"}:
        return {}
    placed = next(each for _, each in scenario.placements() if each.id == unit.id)
    was, now = (
        {**each.base._asdict(), **each.stats}
        for each in (deployed(scenario, unit.team, placed), unit)
    )
    return {stat: value for stat, value in was.items() if value != now[stat]}


def opening_facing(scenario: Scenario, team: str, unit: Placement) -> Facing | None:
    """None without the skirmish rules, or in a draft that has nobody to face."""
    if not scenario.catalog.rules.skirmish:
        return None
    foe = next((each for other, each in scenario.placements() if other != team), None)
    if unit.facing or foe is None or foe.at == unit.at:
        return unit.facing
    return facing_towards(unit.at, foe.at)
