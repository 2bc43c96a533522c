"""What is written in Python, by id. `registries` fills these, and a dungeon may name them."""

from collections.abc import Callable

from battleforge.raid.pieces import KINDS, Kind, Piece

PIECES: dict[Kind, dict[str, Piece]] = {kind: {} for kind in KINDS}
GENERATORS: dict[str, Callable[..., int]] = {}
REWARD_RULES: dict[str, Callable[..., int]] = {}
