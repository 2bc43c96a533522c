"""Encounters with only the first format's keys play exactly as they did when it was released."""

import hashlib
from random import Random

import battleforge as bf

ENCOUNTER = type(bf.load("jaw-worm"))
TYPES = ["hit", "hit", "block", "strength", "vulnerable", "weak", "lose_hp", "draw"]
SHOWN = ("hand", "draw_pile", "discard_pile", "exhaust_pile", "powers", "energy", "round", "roll")
# From `digest(60)` at the released commit.
RELEASED = "c4f73c0f1317ccd7"


def plain_encounter(rng):
    def effects():
        return [
            {
                "type": kind,
                "value": rng.randint(0, 4),
                "times": rng.randint(1, 3 if kind == "hit" else 1),
            }
            for kind in rng.choices(TYPES, k=rng.randint(0, 3))
        ]

    pattern = rng.choice(["single", "die", "track"])
    actions = [{"effects": effects()} for _ in range(1 if pattern == "single" else 3)]
    for action, rolls in zip(actions * (pattern == "die"), ([1, 4], [2], [3, 5, 6]), strict=False):
        action["rolls"] = rolls
    loop = {"loop_to": rng.randint(0, 2)} if pattern == "track" and rng.random() < 0.7 else {}
    cards = {
        key: {"kind": rng.choice(["attack", "skill", "power"]), "cost": rng.randint(0, 2)}
        | {"exhaust": rng.random() < 0.2, "effects": effects()}
        for key in "ecadb"
    }
    caps = ("hero_block_cap", "enemy_block_cap", "strength_cap", "vulnerable_cap", "weak_cap")
    rules = {"hand_size": rng.randint(1, 6), "tokens": rng.choice(["per_hit", "per_attack"])}
    data = {
        "id": "plain",
        "hero": "h",
        "enemy": "e",
        "max_rounds": 9,
        "cards": cards,
        "rules": rules | {cap: rng.choice([1, 3, 999]) for cap in caps},
        "heroes": {"h": {"health": 20, "energy": 3, "deck": {k: rng.randint(1, 3) for k in cards}}},
        "enemies": {"e": {"health": 25, "pattern": pattern, "actions": actions, **loop}},
    }
    return ENCOUNTER.from_data(data, "plain")


def digest(fights):
    rng, total = Random(24), hashlib.sha256()
    for seed in range(fights):
        fight = plain_encounter(rng).start(seed=seed)
        while legal := fight.legal_actions():
            fight = fight.apply(rng.choice(legal[:-1] * 3 + legal))
            state = [getattr(fight, key) for key in (*SHOWN, "played", "winner", "reason")]
            state += [[*map(str, legal)], [*fight.hero], [*fight.enemy], str(fight.intent.rolls)]
            total.update(repr(state).encode())
    return total.hexdigest()[:16]


def test_every_state_of_generated_fights_is_the_same():
    assert digest(60) == RELEASED
