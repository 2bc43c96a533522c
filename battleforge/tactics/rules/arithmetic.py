"""The arithmetic of combat. The rules, the exact tables and the kernel all call these."""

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


def heading(across: int, down: int) -> tuple[int, int]:
    """One step in the nearest of the eight directions. No tile lies halfway between two."""
    # Within 22.5 degrees of an axis, whose tangent is the square root of 2, less 1.
    span = (abs(across) + abs(down)) ** 2
    step_x = (1 if across > 0 else -1) if span > 2 * down * down else 0
    step_y = (1 if down > 0 else -1) if span > 2 * across * across else 0
    return step_x, step_y


def in_arc(across: int, down: int, step_x: int, step_y: int) -> bool:
    """Whether an offset is at most 45 degrees from a direction."""
    forwards = across * step_x + down * step_y
    return forwards > 0 and forwards >= abs(across * step_y - down * step_x)
