"""Small encounters made from a seed, that `solve` can take and that best play may still lose."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from random import Random
from typing import Any

from battleforge.cards.exact.solver import Solution
from battleforge.cards.model.encounter import Encounter
from battleforge.core.errors import TooLargeError

LEAST_CHANCE, MOST_CHANCE = 0.25, 0.95
EXTRAS = ("hit", "block", "strength", "vulnerable", "weak", "lose_hp", "draw")


def _effect(rng: Random, kind: str, most: int) -> dict[str, Any]:
    if kind == "hit" and rng.random() < 0.3:
        return {"type": kind, "value": rng.randint(1, 2), "times": 2}
    is_large = kind in ("hit", "block", "lose_hp")
    return {"type": kind, "value": rng.randint(2, most) if is_large else rng.randint(1, 2)}


def _card(rng: Random) -> dict[str, Any]:
    kinds = rng.sample(EXTRAS, rng.randint(1, 2))
    is_once = "strength" in kinds or "draw" in kinds or rng.random() < 0.2
    effects = [_effect(rng, kind, 4) for kind in kinds]
    return {
        "kind": "skill",
        "cost": rng.randint(1 - is_once, 2),
        "exhaust": is_once,
        "effects": effects,
    }


def _enemy(rng: Random) -> dict[str, Any]:
    pattern = rng.choice(["single", "die", "track"])
    actions: list[dict[str, Any]] = [
        {"effects": [_effect(rng, kind, 4) for kind in ("hit", rng.choice(EXTRAS[1:5]))[:size]]}
        for size in ([2] if pattern == "single" else [1, 2])
    ]
    for action, faces in zip(actions * (pattern == "die"), ([1, 2], [3, 4, 5, 6]), strict=False):
        action["rolls"] = faces
    loop = {"loop_to": 0} if pattern == "track" else {}
    return {"health": rng.randint(12, 20), "pattern": pattern, "actions": actions, **loop}


def encounter(seed: int) -> Encounter:
    rng = Random(seed)
    cards = {
        name: {"kind": "skill", "cost": 1, "effects": [_effect(rng, name, 3)]}
        for name in ("hit", "block")
    }
    cards |= {name: _card(rng) for name in ("one", "two", "three")[: rng.randint(2, 3)]}
    deck = dict.fromkeys(cards, 1) | {"hit": rng.randint(3, 4), "block": rng.randint(2, 3)}
    caps = {"strength_cap": 4, "vulnerable_cap": 2, "weak_cap": 2, "enemy_block_cap": 6}
    data = {
        "id": f"small-{seed}",
        "hero": "hero",
        "enemy": "enemy",
        "max_rounds": 20,
        "rules": caps
        | {"hand_size": rng.randint(3, 4), "tokens": rng.choice(["per_hit", "per_attack"])},
        "cards": cards,
        "heroes": {"hero": {"health": rng.randint(6, 10), "energy": 2, "deck": deck}},
        "enemies": {"enemy": _enemy(rng)},
    }
    return Encounter.from_data(data, "generated")


def solved_encounters(first_seed: int) -> Iterator[Solution]:
    for seed in count(first_seed):
        with suppress(TooLargeError):
            solution = encounter(seed).solve()
            if LEAST_CHANCE < solution.win_probability < MOST_CHANCE:
                yield solution
