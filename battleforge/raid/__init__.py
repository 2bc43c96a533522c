"""The dungeon raid. Register types and rules written in Python here, and name them in a design."""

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
