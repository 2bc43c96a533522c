"""Warnings: what a catalog or a scenario allows, but can never happen or be used."""

from collections.abc import Sequence

from battleforge.core.model.checks import Violations, fault_at, lookalikes
from battleforge.core.model.targets import target_warnings
from battleforge.core.supplied import supplies
from battleforge.formulas.tree import Arithmetic, Program, SetStat, Stat
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.effects import SHOVES, Effect
from battleforge.tactics.model.entries import Ability, Weapon
from battleforge.tactics.model.programs import COST, INITIATIVE, Programs, sets_damage
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules import arithmetic
from battleforge.tactics.rules.resolving.scenes import unit_entry
from battleforge.tactics.rules.units import Unit, deployment
from battleforge.tactics.validation.access import Access
from battleforge.tactics.validation.catalog_checks import KIT
from battleforge.tactics.validation.goal_checks import behaviour_warnings, goal_warnings
from battleforge.tactics.validation.ground_checks import ground_warnings
from battleforge.tactics.validation.large_counts import Fresh, count_warnings
from battleforge.tactics.validation.own_rule_checks import own_rule_warnings

NEAREST_SHOT = 2  # a unit beside an enemy is engaged, and cannot shoot


@supplies(Catalog._find_warnings)
def _lone_catalog_warnings(catalog: Catalog) -> Violations:
    yield from catalog_warnings(catalog, catalog._programs, catalog.passable)
    if catalog._programs.by_path and not catalog.validate():
        archetypes = catalog.archetypes.items()
        fresh = [Fresh(catalog.unit_entry(name), a.weapons, a.abilities) for name, a in archetypes]
        yield from count_warnings(catalog, catalog._programs, fresh)


def catalog_warnings(catalog: Catalog, programs: Programs, passable: Sequence[str]) -> Violations:
    yield from own_rule_warnings(programs)
    if catalog.turn.initiative is not None and catalog.turn.order != "initiative":
        problem = (
            f"is unused: the order is {catalog.turn.order!r}. Change turn.order, or remove it."
        )
        yield fault_at("never_used", INITIATIVE, problem)
    for name, ability in catalog.abilities.items():
        yield from _ability(name, ability, programs)
    for name, weapon in catalog.skirmish_weapons.items():
        yield from _weapon(f"weapons.{name}", weapon)
    if catalog.weapons and not catalog.uses_weapons:
        problem = "is false, so no weapon is ever used. Set it to true, or remove the weapons."
        yield fault_at("never_used", "rules.skirmish", problem)
    for table in KIT:
        allowed = {key for each in catalog.archetypes.values() for key in getattr(each, table)}
        for name in (name for name in getattr(catalog, table) if name not in allowed):
            problem = f"is allowed to no archetype, so no unit has it. Add it to one's {table}."
            yield fault_at("never_used", f"{table}.{name}", problem)
    for name, terrain in catalog.terrain.items():
        for key in ("defense", "cover"):
            if getattr(terrain, key) and name not in passable:
                problem = (
                    f"helps only a unit that stands there, but {name} is impassable. "
                    f"Give it a move_cost, or remove `{key}`."
                )
                yield fault_at("never_used", f"terrain.{name}.{key}", problem)
    for table in ("terrain", *KIT, "archetypes"):
        yield from lookalikes(table, getattr(catalog, table))


def _ability(name: str, ability: Ability, programs: Programs) -> Violations:
    path = f"abilities.{name}"
    if ability.charges == 0:
        problem = "is 0, so it can never be used. Raise it, or remove it for no limit."
        yield fault_at("never_used", f"{path}.charges", problem)
    if ability.target == "enemy" and ability.range == 0:
        problem = "is 0, so it can never be aimed at an enemy. Make it 1 or more."
        yield fault_at("never_used", f"{path}.range", problem)
        return
    if not ability.all_effects:
        yield fault_at(
            "no_effect", f"{path}.effects", "is empty, so it does nothing. Add an effect."
        )
    for position, effect in enumerate(ability.all_effects):
        place = path if ability.effects is None else f"{path}.effects.{position}"
        yield from _effect(place, effect)
        script = programs.scripts.get(("abilities", name, position))
        cause = _why_misses_side(ability, effect, script) if script else None
        if cause := cause or _why_wasted(ability, effect, ability.all_effects[:position]):
            yield fault_at("no_effect", place, cause)


def _why_misses_side(ability: Ability, effect: Effect, script: Program) -> str | None:
    """For a script that is left to fall on enemies, though it seems meant for the other side."""
    is_on_own_tile = ability.range == 0 or ability.target == "self"
    if effect.affects or not (is_on_own_tile or ability.target == "ally"):
        return None
    changes = [each for each in script.all_of(SetStat) if each.owner == "target"]
    deals_damage = sets_damage(script)
    is_for_caster = not (changes or deals_damage) and bool(script.stats_set)
    start = "is a script with no `affects`, so it runs only on enemies"
    if ability.radius == 0:
        side = "self" if is_on_own_tile or is_for_caster else "friends"
        return f'{start}, and it reaches none. Add `affects = "{side}"`.'
    meant = 'or `affects = "enemies"` if you mean that'
    if is_for_caster:
        return f'{start}, yet it changes only the caster. Add `affects = "self"`, {meant}.'
    if changes and not deals_damage and all(map(_heals, changes)):
        return f'{start}, and heals them. Add `affects = "friends"`, {meant}.'
    return None


def _heals(change: SetStat) -> bool:
    value = change.value
    is_sum = isinstance(value, Arithmetic) and all(sign == "+" for sign, _ in value.steps)
    adds_to_it = is_sum and any(each.key == "health" for each in value.all_of(Stat))
    return change.key == "health" and adds_to_it


def _why_wasted(ability: Ability, effect: Effect, earlier: Sequence[Effect]) -> str | None:
    is_on_own_tile = ability.target == "self" or ability.range == 0
    if is_on_own_tile and ability.radius == 0 and effect.side == "enemies":
        return "is for enemies, but falls only on the caster's own tile. Give it a range or radius."
    if not ability.can_reach(effect.side):
        return (
            f"is for {effect.side}, but the target is {ability.target!r} and there is no radius, "
            "so it reaches nobody. Change the target, or set `affects` in a list of effects."
        )
    if effect.type in SHOVES and is_on_own_tile and (effect.side == "self" or ability.radius == 0):
        return (
            f"{'pushes' if effect.type == 'push' else 'pulls'} the caster from its own tile, which "
            "moves nobody. Let it be aimed at another tile."
        )
    is_beside = ability.range == 1 and ability.radius == 0 and ability.target != "self"
    return _why_pull_is_wasted(effect, earlier) if is_beside else None


def _why_pull_is_wasted(effect: Effect, earlier: Sequence[Effect]) -> str | None:
    """For what is used only on a neighbour."""
    is_first_shove = not any(each.type in SHOVES for each in earlier)
    if effect.type == "pull" and effect.side != "self" and is_first_shove:
        return "pulls a unit that is already beside it, so nothing moves. It needs more range."
    return None


def _weapon(path: str, weapon: Weapon) -> Violations:
    if weapon.range is not None and weapon.to_hit is not None:
        yield from _missile(path, weapon.range, weapon.to_hit)
    for position, effect in enumerate(weapon.effects):
        place, earlier = f"{path}.effects.{position}", weapon.effects[:position]
        yield from _effect(place, effect)
        if weapon.kind == "melee" and (problem := _why_pull_is_wasted(effect, earlier)):
            yield fault_at("no_effect", place, problem)


def _missile(path: str, reach: int, to_hit: int) -> Violations:
    faces = arithmetic.DIE_FACES
    easiest = arithmetic.roll_needed(to_hit, False, NEAREST_SHOT, reach, False)
    if 0 <= reach < NEAREST_SHOT:
        problem = (
            f"is {reach}, but a unit beside an enemy cannot shoot, so it can never fire. "
            f"Make it {NEAREST_SHOT} or more, or make it a melee weapon."
        )
        yield fault_at("never_used", f"{path}.range", problem)
    if to_hit > faces:
        problem = f"is {to_hit}, which no die can roll, so it never hits. Make it {faces} or less."
        yield fault_at("never_hits", f"{path}.to_hit", problem)
    elif easiest > faces and reach >= NEAREST_SHOT:
        problem = (
            f"is {to_hit}, and at range {reach} every shot is a long one that needs {easiest}, so "
            f"it never hits. Lower it, or make the range {2 * NEAREST_SHOT} or more."
        )
        yield fault_at("never_hits", f"{path}.to_hit", problem)


def _effect(path: str, effect: Effect) -> Violations:
    # Damage is at least 1, and a bonus of 0 replaces a greater one.
    if effect.value == 0 and effect.type not in ("deal_damage", "apply_buff", "script"):
        problem = f"is 0, so this {effect.type} does nothing. Raise it, or remove the effect."
        yield fault_at("no_effect", f"{path}.value", problem)
    if effect.type == "apply_buff" and effect.side == "enemies":
        problem = "is 'enemies', who lose a bonus before they can attack. Use change_attack."
        yield fault_at("no_effect", f"{path}.affects", problem)


@supplies(Scenario._find_warnings)
def scenario_warnings(scenario: Scenario) -> Violations:
    """Those about its units wait until it is valid."""
    yield from catalog_warnings(scenario.catalog, scenario._programs, scenario.passable)
    yield from target_warnings(scenario.targets, scenario.team_ids, scenario.max_rounds)
    yield from lookalikes("teams", scenario.teams)
    yield from lookalikes("units", [unit.id for _, unit in scenario.placements()])
    yield from behaviour_warnings(scenario)
    if scenario.first is not None and not scenario.has_starter:
        problem = "is set, but initiative decides who begins. Remove it."
        yield fault_at("never_used", "first", problem)
    if not scenario.validate():
        units, access = deployment(scenario), Access(scenario, heeds_speed=True)
        yield from ground_warnings(scenario, access)
        yield from goal_warnings(scenario, access)
        yield from _weapons_carried(scenario.catalog, units)
        yield from _dear_terrain(scenario, units, access)
        fresh = [Fresh(unit_entry(scenario, u), u.weapons, u.abilities) for u in units]
        yield from count_warnings(scenario.catalog, scenario._programs, fresh)


def _weapons_carried(catalog: Catalog, units: Sequence[Unit]) -> Violations:
    if not catalog.rules.skirmish:
        return
    could_carry = [unit for unit in units if catalog.archetypes[unit.archetype].weapons]
    if could_carry and not any(unit.weapons for unit in units):
        problem = (
            "is empty, like every other unit's. An archetype's weapons are only those allowed: "
            "list the ones that each unit carries."
        )
        yield fault_at("never_used", f"units.{could_carry[0].id}.weapons", problem)
    for unit in units:
        best = catalog.best_melee(unit.weapons)
        for name in unit.weapons:
            if name != best and catalog.skirmish_weapons[name].kind == "melee":
                problem = f"has {name}, but it always attacks with {best}. Remove one."
                yield fault_at("never_used", f"units.{unit.id}.weapons", problem)


def _dear_terrain(scenario: Scenario, units: Sequence[Unit], access: Access) -> Violations:
    if not any(map(access.longest_move, units)):
        yield fault_at(
            "never_used", "units", "all have speed 0, so nobody ever moves. Give one a speed."
        )
        return
    for name in scenario.board.terrain_ids:
        prices = [
            (costs[name], access.longest_move(unit))
            for unit in units
            if name in (costs := scenario._least_costs[unit.id])
        ]
        if prices and all(cost > budget for cost, budget in prices):
            cost, budget = min(prices, key=lambda each: each[0] - each[1])
            path, problem = f"terrain.{name}.move_cost", f"is {cost}, but no unit here"
            if scenario.catalog.movement.cost is not None:
                path, problem = COST, f"is {cost} or more for {name}, but no unit with that cost"
            problem += (
                f" can pay more than {budget} in one move, so none can enter it. Lower it, or "
                "raise a unit's speed."
            )
            yield fault_at("never_used", path, problem)
