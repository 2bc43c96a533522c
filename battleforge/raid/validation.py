"""The rules that a dungeon must keep to be playable."""

from functools import partial

from battleforge.core.model.checks import Violations, fault_at, known, within
from battleforge.core.model.targets import target_violations
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted
from battleforge.raid.dungeon import Dungeon
from battleforge.raid.pieces import KINDS, PLACES
from battleforge.raid.registries import MAX_NUMBER
from battleforge.raid.registry_tables import GENERATORS, REWARD_RULES

FEWEST_ROOMS, MOST_ROOMS = 3, 64
MAX_CYCLES = 1_000
MAX_TICK_MS = 10_000
PACES = 0.001, 1_000
ZOOMS = 0.05, 20

_REGISTER = "If it is written in Python, run the cell that registers it, and then load this again."


@supplies(Dungeon._find_violations)
def dungeon_violations(dungeon: Dungeon) -> Violations:
    yield from within("cycles", dungeon.cycles, 1, MAX_CYCLES)
    yield from within("max_rooms", dungeon.max_rooms, FEWEST_ROOMS, MOST_ROOMS)
    yield from within("tick_ms", dungeon.tick_ms, 1, MAX_TICK_MS)
    yield from _zoom(dungeon.zoom)
    yield from target_violations(dungeon.targets, dungeon.metrics)
    yield from _settings(dungeon)
    yield from _references(dungeon)
    yield from _shape(dungeon)
    for kind in KINDS:
        for key, entry in getattr(dungeon, f"{kind}s").items():
            for number in ("cost", "defense", "reward"):
                path = f"{kind}s.{key}.{number}"
                yield from within(path, getattr(entry, number, 0), 0, MAX_NUMBER)


def _zoom(zoom: tuple[float, ...]) -> Violations:
    for position, end in enumerate(zoom):
        yield from within(f"zoom.{position}", end, *ZOOMS)
    if zoom[0] > zoom[1]:
        problem = f"is {list(zoom)}. Put the lower number first."
        yield fault_at("inverted_bounds", "zoom", problem, value=zoom)


def _settings(dungeon: Dungeon) -> Violations:
    economy, party = dungeon.economy, dungeon.party
    for key in ("starter_gold", "base_reward"):
        yield from within(f"economy.{key}", getattr(economy, key), 0, MAX_NUMBER)
    for key in ("loss_fraction", "refund_fraction"):
        yield from within(f"economy.{key}", getattr(economy, key), 0, 1)
    for key in ("base_strength", "increment"):
        yield from within(f"party.{key}", getattr(party, key), -MAX_NUMBER, MAX_NUMBER)
    yield from within("party.spread", party.spread, 0, MAX_NUMBER)
    yield from within("party.strength_per_adventurer", party.strength_per_adventurer, 1, MAX_NUMBER)
    yield from within("party.rooms_per_second", party.rooms_per_second, *PACES)


def _references(dungeon: Dungeon) -> Violations:
    ruleset = dungeon._ruleset
    for path, key, captured, registry in (
        ("party.generator", dungeon.party.generator, ruleset.generator, GENERATORS),
        ("economy.reward_rule", dungeon.economy.reward_rule, ruleset.reward_rule, REWARD_RULES),
    ):
        if captured is None:
            yield from known(path, key, [k for k in registry if k != key], "rule", _REGISTER)
    for position, room in enumerate(ruleset.path):
        for kind, piece in zip(KINDS, room, strict=True):
            others = (f"It is a {other}." for other in KINDS if piece in ruleset.pieces[other])
            path, advice = f"path.{position}.{kind}", next(others, _REGISTER)
            yield from known(path, piece, ruleset.pieces[kind], kind, advice)
    types = [key for pieces in ruleset.pieces.values() for key in pieces]
    for key in dungeon.registered:
        yield from known("registered", key, types, "type", _REGISTER)


def _shape(dungeon: Dungeon) -> Violations:
    misshapen = partial(fault_at, "path_shape")
    path, types = dungeon._ruleset.path, dungeon._ruleset.pieces["room"]
    size = f"has {counted(len(path), 'room')}"
    if len(path) < FEWEST_ROOMS:
        yield misshapen("path", f"{size}. It needs an entrance, a core and a room between.")
    elif len(path) > dungeon.max_rooms >= FEWEST_ROOMS:
        yield misshapen("path", f"{size}, but max_rooms is {dungeon.max_rooms}. Raise that.")
    for position, room in enumerate(path):
        role = {len(path) - 1: "core", 0: "entrance"}.get(position, "")
        if room.room in types and (found := types[room.room].sort) != role:
            wanted = (
                f'a room with role = "{role}"' if role else f"an ordinary room, not the {found}"
            )
            yield misshapen(f"path.{position}.room", f"is {room.room}. Put {wanted} there.")
        for place in (place for place in PLACES if role and getattr(room, place)):
            problem = f"is set, but the {role} holds nothing. Move it to a room between."
            yield misshapen(f"path.{position}.{place}", problem)
