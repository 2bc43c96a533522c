"""What a standard attack would do. The rules carry out these answers, and the bots only read them.

`at` is where the target would stand. It is a tile, a `Block` of tiles, or None for anywhere: that
leaves terrain out. `missile` is a weapon's row, or NONE in melee.
"""

from battleforge.compiler.jit import inlined
from battleforge.compiler.lanes import Lanes, Place, filled, where
from battleforge.compiler.tile_sets import Tiles
from battleforge.tactics.rules import arithmetic
from battleforge.tactics.simulator.encoding.layout import NONE, Design, Record
from battleforge.tactics.simulator.rules.movement import around
from battleforge.tactics.simulator.rules.queries import changed_stat, has_cover

_damage = inlined(arithmetic.damage)
_roll_needed = inlined(arithmetic.roll_needed)
_hit_chance = inlined(arithmetic.hit_chance)


@inlined
def in_reach(attacker: Record, gap: Lanes) -> Lanes:
    """Of a melee attack. `reached_from`, `Design.attack_tiles` and `strike_cost` must agree."""
    return gap == 1


@inlined
def reached_from(design: Design, attacker: Record, starts: Tiles) -> Tiles:
    return around(design, starts)


@inlined
def hit_damage(
    design: Design,
    attacker: Record,
    missile: int,
    target: Record,
    at: Place,
    bonus: int = 0,
    defense_change: int = 0,
) -> Lanes:
    """`bonus` adds to the attack. Pass the unit's own for an attack that it makes in this turn."""
    power = attacker.attack + attacker.melee_bonus
    if design.has_weapons and missile != NONE:
        power = design.weapons[missile].strength + attacker.attack_change
    return effect_damage(design, power + bonus, target, at, defense_change)


@inlined
def effect_damage(
    design: Design, power: int, target: Record, at: Place, defense_change: int = 0
) -> Lanes:
    terrain_defense: Lanes = filled(at, 0) if at is None else design.terrain_defense[at]
    return _damage(power, target.defense + defense_change, terrain_defense)


@inlined
def further_defense_change(target: Record, so_far: int, change: int) -> int:
    """The two changes as one, within the stat's limits."""
    return int(changed_stat(target.defense + so_far, change) - target.defense)


@inlined
def damage_stats_key(unit: Record) -> int:
    """A number that changes with any stat that bears on the damage that a unit deals or takes."""
    return int(unit.attack_change << 16 | unit.defense)


@inlined
def damage_to_defeat(unit: Record) -> int:
    return int(unit.health + unit.shield)


@inlined
def weapon_used(unit: Record, missile: int) -> int:
    """Its row, or NONE for a unit that attacks with none."""
    return int(unit.melee) if missile == NONE else missile


@inlined
def melee_depends_on_tile(design: Design, unit: Record) -> bool:
    """Whether it matters from which side a unit attacks."""
    return bool(design.has_weapons and unit.melee != NONE and design.weapons[unit.melee].shoves)


@inlined
def roll_needed(design: Design, weapon: Record, gap: Lanes, at: Place, has_moved: Lanes) -> Lanes:
    return _roll_needed(weapon.to_hit, has_moved, gap, weapon.range, has_cover(design, at))


@inlined
def chance_to_hit(design: Design, weapon: Record, gap: Lanes, at: Place, has_moved: Lanes) -> Lanes:
    """Sight aside."""
    chance = _hit_chance(roll_needed(design, weapon, gap, at, has_moved))
    return where(gap <= weapon.range, chance, 0.0)


@inlined
def best_chance_to_hit(weapon: Record) -> float:
    return _hit_chance(weapon.to_hit)
