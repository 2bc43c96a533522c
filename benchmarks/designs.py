"""Seeded random scenarios, so that the bots are not fitted to the bundled ones."""

from collections.abc import Iterator
from itertools import count
from random import Random

import battleforge as bf
from battleforge.tactics.model.effects import NATURES
from battleforge.tactics.model.scenario import Scenario

BUNDLED = ("clearing", "ford", "ambush", "shrine", "old-keep", "ruins", "frost-gate")
STRONG_EFFECTS: dict[str, dict[str, object]] = {
    "pierce 3": {"type": "pierce", "value": 3},
    **{
        f"{stat} {value:+}": {"type": f"change_{stat}", "value": value, "turns": 2}
        for stat in ("attack", "defense", "speed")
        for value in (4, -4)
    },
    "shield 5": {"type": "shield", "value": 5},
    "poison 2": {"type": "poison", "value": 2, "turns": 3},
    "regenerate 3": {"type": "regenerate", "value": 3, "turns": 3},
    "push 5": {"type": "push", "value": 5},
    "pull 5": {"type": "pull", "value": 5},
}


def generated(seed: int) -> Iterator[Scenario]:
    """Valid scenarios with half-turn symmetry, on catalogs a few steps from `standard`."""
    base, rng = bf.load("clearing"), Random(seed)
    for number in count():
        scenario = base.tweak({"id": f"generated-{number}", **_catalog(rng), **_battle(rng)})
        if not scenario.validate():
            yield scenario


def skirmishes(seed: int) -> Iterator[Scenario]:
    """The same under the skirmish rules, with each team armed by chance."""
    skirmish, rng = bf.load("skirmish"), Random(seed)
    for scenario in generated(seed):
        changes: dict[str, object] = {"rules.skirmish": True, "weapons": dict(skirmish.weapons)}
        changes |= {
            "weapons.bow.strength": rng.randint(4, 6),
            "weapons.bow.range": rng.randint(5, 9),
        }
        for name, archetype in skirmish.archetypes.items():
            changes[f"archetypes.{name}.weapons"] = archetype.weapons
        armed = {team: rng.choice([0, 0.5, 1, 1]) for team in scenario.teams}
        for team, unit in scenario.placements():
            allowed = skirmish.archetypes[unit.archetype].weapons
            changes[f"units.{unit.id}.weapons"] = [w for w in allowed if rng.random() < armed[team]]
        yield scenario.tweak(changes)


def inventions(seed: int) -> Iterator[Scenario]:
    """The same, with a new ability made by chance for each archetype."""
    rng = Random(seed)
    for scenario in generated(seed):
        changes: dict[str, object] = {}
        for name, archetype in scenario.catalog.archetypes.items():
            changes[f"abilities.{name}"] = _ability(rng)
            changes[f"archetypes.{name}.abilities"] = [*archetype.abilities, name]
        yield scenario.tweak(changes)


def _ability(rng: Random) -> dict[str, object]:
    kind = rng.choice([*list(NATURES)[3:-1], "push", "pull"])
    nature, value = NATURES[kind], rng.randint(2, 5)
    is_hostile = rng.random() < 0.6 if nature.is_signed else nature.is_hostile
    effect = {"type": kind, "value": -value if nature.is_signed and is_hostile else value}
    if kind in ("pierce", "poison", "regenerate"):
        effect["value"] = value // 2
    if nature.turns == "needed":
        effect["turns"] = rng.randint(1, 3)
    radius = rng.choice([0, 0, 1, 2])
    return {
        "range": rng.randint(2, 5),
        "radius": radius,
        "target": rng.choice(["enemy" if is_hostile else "ally", *["tile"] * bool(radius)]),
        "cooldown": rng.choice([0, 0, 1, 2]),
        "charges": rng.choice([None, None, 2]),
        "effects": [effect],
    }


def _catalog(rng: Random) -> dict[str, object]:
    changes: dict[str, object] = {
        "abilities.heal.value": rng.randint(2, 6),
        "abilities.area_damage.value": rng.randint(3, 5),
        "abilities.buff.value": rng.randint(1, 3),
        "abilities.buff.radius": rng.choice([0, 0, 1]),
    }
    for name, archetype in bf.load("standard").archetypes.items():
        for stat, step in (("health", 3), ("attack", 1), ("defense", 1)):
            default = archetype.bounds(stat).default
            changes[f"archetypes.{name}.{stat}"] = default + rng.randint(-step, step)
    return changes


def _battle(rng: Random) -> dict[str, object]:
    side = rng.choice([8, 9, 9, 11, 11, 13])
    last = side - 1
    half = ["."] * (2 * side) + rng.choices(".fr~#", [14, 2, 1, 1, 2], k=side * side)
    tiles = "".join(half[min(i, side * side - 1 - i)] for i in range(side * side))
    kinds = rng.choices(["defender", "striker", "support", "scout"], k=rng.randint(3, 6))
    places = rng.sample([(x, y) for x in range(1, last) for y in (0, 1)], len(kinds))
    north, south = [], []
    for number, (kind, (x, y)) in enumerate(zip(kinds, places, strict=True)):
        north.append({"id": f"n{number}", "archetype": kind, "at": [x, y]})
        south.append({"id": f"s{number}", "archetype": kind, "at": [last - x, last - y]})
    victory: dict[str, object] = {"condition": "eliminate_all"}
    if side % 2 and rng.random() < 0.6:
        centre = [side // 2] * 2
        victory = {"condition": "hold_objective", "objective": centre, "rounds": rng.randint(3, 6)}
    return {
        "map": "\n".join(tiles[y * side : (y + 1) * side] for y in range(side)),
        "victory": victory,
        "teams": {
            "north": {"zone": [[0, 0, last, 1]], "units": north},
            "south": {"zone": [[0, last - 1, last, last]], "units": south},
        },
    }


def crowded(
    side: int, units: int, ability: dict[str, object] | None = None, speed: int | None = None
) -> Scenario:
    """An open field with so many a side, who may all have one ability in place of their own."""
    base = bf.load("clearing")
    kinds = list(base.catalog.archetypes)
    changes: dict[str, object] = {"rules.board_size": [8, 32], "rules.team_size": [1, 16]}
    changes["map"] = ("." * side + "\n") * side
    changes["teams"] = {
        team: {
            "zone": [[0, y, side - 1, y]],
            "units": [
                {"id": f"{team}{at}", "archetype": kinds[at % 4], "at": [at * side // units, y]}
                for at in range(units)
            ],
        }
        for team, y in (("a", 0), ("b", side - 1))
    }
    if ability:
        changes["abilities.new"] = ability
        changes |= {f"archetypes.{kind}.abilities": ["new"] for kind in kinds}
    if speed:
        changes |= {f"archetypes.{kind}.speed": speed for kind in kinds}
    return base.tweak(changes)


def with_missiles(scenario: Scenario) -> Scenario:
    """Under the skirmish rules, where only the first team has the missile weapons that it may."""
    skirmish = bf.load("skirmish")
    changes: dict[str, object] = {"rules.skirmish": True, "weapons": dict(skirmish.weapons)}
    changes |= {f"archetypes.{n}.weapons": kind.weapons for n, kind in skirmish.archetypes.items()}
    for unit in scenario.teams[scenario.team_ids[0]].units:
        allowed = skirmish.archetypes[unit.archetype].weapons
        changes[f"units.{unit.id}.weapons"] = [w for w in allowed if skirmish.weapons[w].range]
    return scenario.tweak(changes)


def with_ability(scenario: Scenario, effect: dict[str, object]) -> Scenario:
    """Only the first team's units have this effect as an ability, with range 4 and radius 2."""
    archetypes = scenario.catalog.archetypes
    changes: dict[str, object] = {
        "abilities.new": {"range": 4, "radius": 2, "target": "tile", "effects": [effect]},
        **{f"archetypes.{n}.abilities": [*kind.abilities, "new"] for n, kind in archetypes.items()},
    }
    for team, unit in scenario.placements():
        extra = ["new"] * (team == scenario.team_ids[0])
        changes[f"units.{unit.id}.abilities"] = [*archetypes[unit.archetype].abilities, *extra]
    return scenario.tweak(changes)
