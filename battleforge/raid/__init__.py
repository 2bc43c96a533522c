"""The dungeon raid. Register types and rules written in Python here, and name them in a design."""

# These supply the methods of `Dungeon` and `Game`.
from battleforge.raid import legality, rules, ruleset, validation, warnings  # noqa: F401
from battleforge.raid.picture import scene  # noqa: F401
from battleforge.raid.registries import (
    register_fitting,
    register_generator,
    register_monster,
    register_reward_rule,
    register_room,
    register_trap,
)

__all__ = [
    "register_fitting",
    "register_generator",
    "register_monster",
    "register_reward_rule",
    "register_room",
    "register_trap",
]
