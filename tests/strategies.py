"""Hypothesis strategies for valid catalogs, maps and teams, up to the product's limits."""

from typing import get_args

from hypothesis import strategies as st

from battleforge.tactics.grid.board import Board
from battleforge.tactics.grid.sight import FACINGS
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.effects import NATURES, EffectType, Side
from battleforge.tactics.model.entries import STAT_FLOORS, Target
from battleforge.tactics.model.limits import MAX_BOARD_SIDE, MAX_NUMBER, MAX_ROUNDS, MAX_TEAM_SIZE
from battleforge.tactics.model.scenario import Scenario
from tests.support import ability, arena, effect, scouts_with, unit

EFFECTS = tuple(kind for kind in get_args(EffectType) if kind != "script")
SIDES, TARGETS = map(get_args, (Side, Target))
SYMBOLS = '.f#~"\\'


def numbers(least, usual_most):
    """Mostly small, and now and then the largest allowed."""
    return st.sampled_from([*range(least, usual_most + 1)] * 4 + [MAX_NUMBER])


@st.composite
def effects(draw):
    kind = draw(st.sampled_from(EFFECTS))
    nature, effect = NATURES[kind], {"type": kind, "value": draw(numbers(0, 5))}
    if nature.is_signed and draw(st.booleans()):
        effect["value"] *= -1
    if nature.turns == "needed" or (nature.turns == "optional" and draw(st.booleans())):
        effect["turns"] = draw(st.sampled_from([1, 1, 2, 3, MAX_ROUNDS]))
    return effect | {"affects": draw(st.sampled_from([None, None, "all", *SIDES]))}


@st.composite
def abilities(draw):
    ability = {
        "range": draw(numbers(0, 4)),
        "radius": draw(numbers(0, 3)),
        "target": draw(st.sampled_from(TARGETS)),
    }
    if draw(st.integers(0, 3)) == 3:
        return ability | {
            "effect": draw(st.sampled_from(EFFECTS[:3])),
            "value": draw(numbers(0, 8)),
        }
    return ability | {
        "effects": draw(st.lists(effects(), min_size=1, max_size=3)),
        "needs_sight": draw(st.booleans()),
        "cooldown": draw(st.sampled_from([0, 0, 0, 1, 2])),
        "charges": draw(st.sampled_from([None, None, None, 0, 1, 3])),
    }


@st.composite
def weapons(draw):
    weapon = {"kind": "melee", "attack_bonus": draw(numbers(0, 2))}
    if draw(st.integers(0, 2)) < 2:
        weapon = {"kind": "missile", "to_hit": draw(st.integers(1, 6))}
        weapon |= {"range": draw(numbers(2, 8)), "strength": draw(numbers(0, 8))}
    return weapon | {"effects": draw(st.lists(effects(), max_size=2))}


def _entries(draw, prefix, entry, least, most):
    count = draw(st.integers(least, most))
    return {f"{prefix}{number}": draw(entry) for number in range(count)}


def _some(draw, ids):
    return [name for name in draw(st.permutations([*ids])) if draw(st.integers(0, 2)) < 2]


@st.composite
def catalogs(draw):
    terrain = {"t0": {"symbol": SYMBOLS[0], "move_cost": draw(st.integers(1, 2))}}
    for index in range(1, draw(st.integers(1, len(SYMBOLS)))):
        terrain[f"t{index}"] = {
            "symbol": SYMBOLS[index],
            "move_cost": draw(st.none() | numbers(1, 4)),
            "defense": draw(numbers(0, 3)),
            "cover": draw(st.booleans()),
            "blocks_sight": draw(st.booleans()),
        }
    kit = {
        "abilities": _entries(draw, "a", abilities(), 0, 5),
        "weapons": _entries(draw, "w", weapons(), 1, 3),
    }
    archetypes = {}
    for index in range(draw(st.integers(1, 4))):
        stats = {
            stat: sorted(draw(st.lists(numbers(floor, 8), min_size=1, max_size=3)))
            for stat, floor in STAT_FLOORS.items()
        }
        archetypes[f"k{index}"] = stats | {table: _some(draw, ids) for table, ids in kit.items()}
    rules = {"board_size": [1, MAX_BOARD_SIDE], "team_size": [1, MAX_TEAM_SIZE]}
    rules |= {"skirmish": draw(st.booleans()), "closest_target": draw(st.booleans())}
    data = {"id": "made", "rules": rules, "terrain": terrain, **kit}
    return Catalog.from_data({**data, "archetypes": archetypes}, "generated")


@st.composite
def scenarios(draw, sides=(2, 10), team_sizes=(1, 5), most_rounds=12):
    catalog, rng = draw(catalogs()), draw(st.randoms(use_true_random=True))
    width, height = draw(st.integers(*sides)), draw(st.integers(*sides))
    symbols = [terrain.symbol for terrain in catalog.terrain.values()]
    weights = [2 * len(symbols)] + [1] * (len(symbols) - 1)
    rows = ["".join(rng.choices(symbols, weights, k=width)) for _ in range(height)]
    row = rng.randrange(height)
    rows[row] = SYMBOLS[0] * width  # so that there is room for two teams
    tiles = sorted(Board(rows, catalog.terrain).routes([(0, row)]))
    rng.shuffle(tiles)
    victory = {"condition": "eliminate_all"}
    if draw(st.booleans()):
        rounds = draw(st.integers(1, 4))
        victory = {"condition": "hold_objective", "objective": rng.choice(tiles), "rounds": rounds}
    teams, room = {}, len(tiles) // 2
    for name in draw(st.permutations(["ants", "bees"])):
        places = [tiles.pop() for _ in range(min(room, draw(st.integers(*team_sizes))))]
        units = [_unit(catalog, f"{name}{i}", at, rng) for i, at in enumerate(places)]
        teams[name] = {"zone": places, "units": units}
    data = {
        "id": "made",
        "catalog": catalog,
        "max_rounds": draw(st.integers(1, most_rounds)),
        "map": "\n".join(rows),
        "victory": victory,
        "teams": teams,
    }
    return Scenario.from_data(data, "generated")


def _unit(catalog, unit_id, at, rng):
    name, archetype = rng.choice([*catalog.archetypes.items()])
    unit = {"id": unit_id, "archetype": name, "at": at}
    for stat in STAT_FLOORS:
        if rng.random() < 0.3:
            unit[stat] = rng.choice(archetype.bounds(stat))
    if rng.random() < 0.3:
        unit["abilities"] = rng.sample(archetype.abilities, len(archetype.abilities) // 2)
    unit["weapons"] = [name for name in archetype.weapons if rng.random() < 0.8]
    return unit | {"facing": rng.choice([None, None, *FACINGS])}


def largest_scenarios():
    return scenarios((MAX_BOARD_SIDE,) * 2, (MAX_TEAM_SIZE,) * 2, most_rounds=3)


@st.composite
def crowds(draw):
    """Many scouts among a few obstacles, who can push and pull everyone."""
    rng, side = draw(st.randoms(use_true_random=True)), draw(st.integers(4, 7))
    rows = ["." * side] + ["".join(rng.choices(".~", [6, 1], k=side)) for _ in range(side - 1)]
    free = [(x, y) for y in range(1, side) for x in range(side) if rows[y][x] == "."]
    places = [(0, 0), (1, 0), *rng.sample(free, min(len(free), rng.randint(2, 12)))]
    units = [unit(f"u{number}", "scout", *at) for number, at in enumerate(places)]
    shoves = {
        kind: ability(
            effect(kind, rng.randint(1, 4), affects="all"), radius=rng.randint(1, 9), range=20
        )
        for kind in ("push", "pull")
    }
    return arena(units[::2], units[1::2], rows, **scouts_with(**shoves))


_PIECES = [*"\"'\\,;=#[]{}<>&$@+-_0é", "_x000D_", "騎士", "योद्धा", "فارس", "🐉", "TRUE", "e\u0301"]
_ODD_SPACES = [*" .\t\n\r\x00\x1b\x7f\x85\xa0\u2028\ufeff\uffff", '"""']
awkward_ids = st.lists(st.sampled_from(_PIECES), min_size=1, max_size=3).map("".join)
awkward_names = (
    st.lists(st.sampled_from(_PIECES + _ODD_SPACES), min_size=1, max_size=5)
    .map("".join)
    .filter(str.strip)
)
