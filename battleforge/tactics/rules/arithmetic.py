"""The arithmetic of combat. The rules, the exact tables and the simulator all call these."""

from battleforge.tactics.model.limits import MAX_NUMBER

MINIMUM_DAMAGE = 1
ACTIONS_PER_TURN = 2
DASH = 2  # times its speed, for a unit that runs or charges
DIE_FACES = 6


def damage(power: int, defense: int, terrain_defense: int) -> int:
    """`power` is an attacker's attack plus its bonus, or an ability's value."""
    return max(MINIMUM_DAMAGE, power - defense - terrain_defense)


def restored(value: int, health: int, max_health: int) -> int:
    return min(value, max_health - health)


def roll_needed(to_hit: int, has_moved: bool, distance: int, reach: int, in_cover: bool) -> int:
    return to_hit + has_moved + (2 * distance > reach) + in_cover


def hit_chance(needed: int) -> float:
    return min(DIE_FACES, max(0, DIE_FACES + 1 - needed)) / DIE_FACES


def changed_stat(base: int, change: int) -> int:
    return min(MAX_NUMBER, max(0, base + change))
