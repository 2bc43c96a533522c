"""Tiny runs whose answers are known, whoever plays them.

The hero's health is rolled against by each floor, and a card works by being in the deck. So a
fight takes one action, and no bot can play it badly.
"""

import battleforge as bf
from tests.support import FIXTURES

KILN, KILN_RUN = (bf.load(FIXTURES / f"{name}.toml") for name in ("kiln", "kiln-run"))
PLAIN = {"stats": {}, "combat": {}, "triggers": {}, "relics": {}, "rules": {}}


def effect(kind, value=None, **rest):
    return {"type": kind, **({} if value is None else {"value": value}), **rest}


def card(*effects, cost=0, kind="skill", **rest):
    return {"kind": kind, "cost": cost, "effects": [*effects], **rest}


def enemy(*effects, health=10):
    return {"health": health, "pattern": "single", "actions": [{"effects": [*effects]}]}


def fight(cards, deck=None, health=30, **changes):
    """Against an ogre that hits for 3."""
    hero = {"health": health, "energy": 3, "deck": deck or dict.fromkeys(cards, 1)}
    parts = {"cards": cards, "heroes": {"stoker": hero}, "enemy": "ogre", "targets": {}}
    parts["enemies"] = {"ogre": enemy(effect("hit", 3), health=60)}
    return KILN.tweak(PLAIN | parts).tweak(changes)


def run_of(encounter, floors, pools, rewards, relics=()):
    parts = {"floors": floors, "pools": pools, "rewards": dict.fromkeys(rewards, 1)}
    return KILN_RUN.tweak({"encounter": encounter, "relics": [*relics], "targets": {}, **parts})


def copies(name):
    return f"sum(c.id == '{name}' for c in deck)"


def planted(harm, rewards, fights=1, health=51, relics=None, held=()):
    """After some free fights, a boss takes `harm`, a formula, and then falls."""
    blank = card(playable="false")
    cards = dict.fromkeys(["blank", *rewards], blank)
    falls = effect("lose_hp", 1, affects="self")
    enemies = {
        "rat": enemy(falls, health=1),
        "boss": enemy(effect("lose_hp", harm), falls, health=1),
    }
    changes = {"enemies": enemies, "enemy": "rat", "relics": relics or {}}
    changes |= {"heroes.stoker.relics": [*held], "stats.fighter.luck": 0, "rules.lasting": ["luck"]}
    encounter = fight(cards, {"blank": 1}, health, **changes)
    floors = [*[{"fight": "free"}] * fights, {"fight": "last", "relic": False}]
    floors[0] = {"fight": "free", "relic": True}
    given = [name for name in relics or () if name not in held]
    return run_of(encounter, floors, {"free": [["rat"]], "last": [["boss"]]}, rewards, given)


def skips(match, rng):
    """It takes no card, so that only the gift differs."""
    return match.legal_actions()[-1]
