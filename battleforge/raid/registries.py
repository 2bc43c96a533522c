"""Registering types and rules written in Python. A design captures those that it names."""

from collections.abc import Callable
from random import Random
from typing import Any, Literal

from battleforge.core.arguments import require_function, whole_number
from battleforge.core.errors import UsageError
from battleforge.core.model.file_model import checked_id
from battleforge.core.supplied import supplies
from battleforge.core.text.words import shown
from battleforge.raid.dungeon import Dungeon, PartySettings
from battleforge.raid.match import Game
from battleforge.raid.pieces import Defense, Kind, Piece
from battleforge.raid.registry_tables import GENERATORS, PIECES, REWARD_RULES

Generator = Callable[[PartySettings, int, Random], int]
RewardRule = Callable[[Game], int]

MAX_NUMBER = 1_000_000


def growing(settings: PartySettings, cycle: int, rng: Random) -> int:
    luck = rng.getrandbits(64) % (2 * settings.spread + 1) - settings.spread
    return settings.base_strength + cycle * settings.increment + luck


def flat(game: Game) -> int:
    fittings = game.design._ruleset.pieces["fitting"]
    bonus = sum(fittings[room.fitting].reward for room in game.path if room.fitting)
    return game.design.economy.base_reward + bonus


BUILT_IN = growing, flat
GENERATORS["growing"], REWARD_RULES["flat"] = growing, flat


@supplies(Dungeon._replay_figures)
def _replay_figures(dungeon: Dungeon, match: Game) -> list[int]:
    if all(each in BUILT_IN for each in dungeon._captured.values()):
        return []
    ends = [figure for raid in match.raids for figure in (raid.strength, raid.reached)]
    return [*ends, match.gold]


def register_room(id: str, *, defense: Defense = 0, cost: int = 0, name: str | None = None) -> None:
    """Add a type of room. `defense` is a number, or a function `(party, room) -> number`."""
    _register_piece("room", id, defense, cost, name)


def register_monster(
    id: str, *, defense: Defense = 0, cost: int = 0, name: str | None = None
) -> None:
    """Add a type of monster. `defense` is a number, or a function `(party, room) -> number`."""
    _register_piece("monster", id, defense, cost, name)


def register_trap(id: str, *, defense: Defense = 0, cost: int = 0, name: str | None = None) -> None:
    """Add a type of trap. `defense` is a number, or a function `(party, room) -> number`."""
    _register_piece("trap", id, defense, cost, name)


def register_fitting(
    id: str,
    *,
    defense: Defense = 0,
    cost: int = 0,
    name: str | None = None,
    kind: Literal["decoration", "utility"] = "decoration",
    reward: int = 0,
) -> None:
    """Add a type of fitting. Its `reward` is added to the gold for each raid that is repelled."""
    if kind not in ("decoration", "utility"):
        raise UsageError(f'kind must be "decoration" or "utility", not {shown(kind)}.')
    bonus = whole_number("reward", reward, 0, MAX_NUMBER)
    _register_piece("fitting", id, defense, cost, name, reward=bonus, sort=kind)


def register_generator(id: str, generator: Generator) -> None:
    """Add a function `(settings, cycle, rng) -> strength`, for `party.generator` to name."""
    require_function("A party generator", generator, "settings", "cycle", "rng")
    _register_rule(GENERATORS, id, generator)


def register_reward_rule(id: str, rule: RewardRule) -> None:
    """Add a function `(game) -> gold` for a repelled raid, for `economy.reward_rule` to name."""
    require_function("A reward rule", rule, "game")
    _register_rule(REWARD_RULES, id, rule)


def _register_piece(
    kind: Kind, key: str, defense: Defense, cost: int, name: str | None, **rest: Any
) -> None:
    if callable(defense):
        require_function("A defense function", defense, "party", "room")
    else:
        defense = whole_number("defense", defense, 0, MAX_NUMBER)
    cost = whole_number("cost", cost, 0, MAX_NUMBER)
    PIECES[kind][_id(key)] = Piece(key, str(name or key), cost, defense, **rest)


def _register_rule(registry: dict[str, Any], key: str, rule: object) -> None:
    if registry.get(_id(key)) in BUILT_IN:
        raise UsageError(f"{key!r} is built in, and saved games rely on it. Choose another id.")
    registry[key] = rule


def _id(key: object) -> str:
    if not isinstance(key, str):
        raise UsageError(f'The id comes first, as text such as "ambush", not {shown(key)}.')
    try:
        return checked_id(key)
    except ValueError as error:
        raise UsageError(f"The id {key!r} will not do: {error}.") from None
