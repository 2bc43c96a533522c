"""From how far one unit could ever harm another."""

from collections.abc import Iterator
from itertools import product
from typing import Any, Literal, NamedTuple

from battleforge.formulas.evaluation import Entry, run
from battleforge.formulas.tree import Over, Program, SetName
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.effects import Effect
from battleforge.tactics.model.programs import DAMAGE
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.resolving.exchange import weapons_of
from battleforge.tactics.rules.resolving.scenes import Roles, scene_for
from battleforge.tactics.rules.units import Unit

Need = Literal["nothing", "sight"]

_HARMS = ("deal_damage", "pierce", "poison")


def effects_of(catalog: Catalog, unit: Unit) -> Iterator[Effect]:
    for name in unit.abilities:
        yield from catalog.abilities[name].working_effects
    for name in unit.weapons if catalog.rules.skirmish else ():
        if name in catalog.skirmish_weapons:
            yield from catalog.skirmish_weapons[name].effects


def harms_at(scenario: Scenario, unit: Unit, enemy: Unit, gap: int) -> Need | None:
    """What it needs at this distance, or None if it cannot."""
    needs = {*_needs(scenario, unit, enemy, gap)}
    return "nothing" if "nothing" in needs else "sight" if needs else None


def _needs(scenario: Scenario, unit: Unit, enemy: Unit, gap: int) -> Iterator[Need]:
    catalog, programs = scenario.catalog, scenario._programs
    for name in unit.abilities:
        ability = catalog.abilities[name]
        scripts = (each for at, each in programs.scripts.items() if at[:2] == ("abilities", name))
        effects = (each for each in ability.working_effects if each.side in ("enemies", "all"))
        harms = any(e.type in _HARMS or (e.script and any(map(_harms, scripts))) for e in effects)
        if harms and gap <= ability.radius + (0 if ability.target == "self" else ability.range):
            yield "sight" if ability.needs_sight and not ability.radius else "nothing"
    if programs.combat:
        yield from _own_needs(scenario, programs.combat.reach, unit, enemy, gap)
    elif gap == 1:
        yield "nothing"
    elif any(gap <= (catalog.skirmish_weapons[name].range or 0) for name in unit.weapons):
        yield "sight"


def _harms(script: Program) -> bool:
    sets_damage = any(each.name == DAMAGE for each in script.all_of(SetName))
    return sets_damage or ("target", "health") in script.stats_set


class _Apart(NamedTuple):
    gap: int
    is_seen: bool

    def distance(self, one: Entry, other: Entry) -> int:
        return 0 if one is other else self.gap

    def sees(self, one: Entry, other: Entry) -> bool:
        return self.is_seen or one is other


def _own_needs(
    scenario: Scenario, reach: Program, unit: Unit, enemy: Unit, gap: int
) -> Iterator[Need]:
    for weapon, is_seen in product(weapons_of(unit), (False, True)):
        roles = Roles(unit.id, enemy.id, weapon, is_attacking=True)
        scene = scene_for(reach, roles, scenario, (unit, enemy), 1)
        scene.board = _Apart(gap, is_seen)
        if run(reach, scene) or any(
            run(reach, scene) for _ in _varied(scenario, reach, scene.names)
        ):
            yield "sight" if is_seen else "nothing"


def _varied(scenario: Scenario, reach: Program, names: dict[str, Any]) -> Iterator[None]:
    """Changes one thing at a time that may change in play, and that the formula reads."""
    yield
    read = {key for kind, key in reach.stats_read if kind == "unit"}
    changing = read & {"moved", "health", *scenario._programs.sets()}
    values: dict[str, list[Any]] = {key: [0, 1] for key in changing}
    if "terrain" in read:
        values["terrain"] = [*map(scenario.catalog.terrain_entry, scenario.board.terrain_ids)]
    places = [(names[role], key, values[key]) for role in ("unit", "target") for key in values]
    if "round" in reach.names_read:
        places.append((names, "round", [*range(2, min(scenario.max_rounds, 30) + 1)]))
    if reach.all_of(Over):  # a friend may stand anywhere, such as beside the target
        places.append((names, "friends", [[names["unit"], names["target"]]]))
    for owner, key, options in places:
        before = owner[key]
        for owner[key] in options:
            yield
        owner[key] = before
