"""The arithmetic of combat. The rules, the exact tables and the kernel all call these."""

MINIMUM_DAMAGE = 1
ACTIONS_PER_TURN = 2


def damage(power: int, defense: int, terrain_defense: int) -> int:
    """`power` is an attacker's attack plus its bonus, or an ability's value."""
    return max(MINIMUM_DAMAGE, power - defense - terrain_defense)


def restored(value: int, health: int, max_health: int) -> int:
    return min(value, max_health - health)
