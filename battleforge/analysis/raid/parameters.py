"""The numbers of a dungeon."""

import hashlib
from collections.abc import Iterable
from operator import itemgetter
from types import CodeType
from typing import Any

from battleforge.analysis.parameters.parameters import Parameter, Parameters, Steps, parameters_of
from battleforge.core.model.file_model import Data, is_number
from battleforge.raid.actions import Buy
from battleforge.raid.dungeon import Dungeon
from battleforge.raid.pieces import KINDS, Piece
from battleforge.raid.registries import BUILT_IN

MOST_SPARE = 3

_FOR_SHOW = ("strength_per_adventurer", "rooms_per_second")


@parameters_of.register(Dungeon)
class DungeonParameters(Parameters[Dungeon]):
    ENTRY_TABLES = ("rooms", "monsters", "traps", "fittings", "python")

    def _tree(self) -> Data:
        """With what was registered in Python, which no path can tweak, but which may differ."""
        registered = {
            f"{key}_{kind}": _described(value)
            for (kind, key), value in self.design._captured.items()
            if value not in BUILT_IN
        }
        return super()._tree() | {"python": registered}

    def _is_in_play(self, steps: Steps) -> bool:
        match steps:
            case ("party", key):
                return key not in _FOR_SHOW
            case ("rooms", room, "cost"):
                return self.design.rooms[room].role is None
            case ("fittings", fitting, "reward"):
                return self.design.fittings[fitting].reward > 0
        return steps[0] not in ("tick_ms", "zoom", "targets", "python")

    def in_use(self, matches: Iterable[Any]) -> list[Parameter]:
        """Of what is for sale and never built, only the best few buys."""
        ruleset = self.design._ruleset
        used = {(kind, key) for room in ruleset.path for kind, key in zip(KINDS, room, strict=True)}
        used |= {(a.place, a.piece) for each in matches for a in each.history if isinstance(a, Buy)}
        spare = [
            ((piece.defense + piece.reward) / max(1, piece.cost), kind, piece.id)
            for kind, pieces in ruleset.for_sale.items()
            for piece in pieces
            if (kind, piece.id) not in used and not callable(piece.defense)
        ]
        spare.sort(key=itemgetter(0), reverse=True)
        left_out = {f"{kind}s.{key}" for _, kind, key in spare[MOST_SPARE:]}
        return [each for each in self.in_play() if each.path.rpartition(".")[0] not in left_out]

    def label(self, path: str) -> str:
        return super().label(path.removeprefix("economy."))


def _described(value: Any) -> Any:
    if isinstance(value, Piece):
        return {key: _described(each) for key, each in value._asdict().items()}
    if not callable(value):
        return value
    name = getattr(value, "__name__", type(value).__name__)
    held = (cell.cell_contents for cell in getattr(value, "__closure__", None) or ())
    numbers = [*filter(is_number, (*held, *(getattr(value, "__defaults__", None) or ())))]
    digest = hashlib.sha256(repr((_code(getattr(value, "__code__", None)), numbers)).encode())
    return f"function {name} ({digest.hexdigest()[:6]})"


def _code(code: object) -> object:
    """What a function does, without the file and line where it was written."""
    if isinstance(code, CodeType):
        return code.co_code, code.co_names, [_code(each) for each in code.co_consts]
    return sorted(map(repr, code)) if isinstance(code, frozenset) else code
