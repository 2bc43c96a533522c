"""Encounters and runs made from a seed, that between them use every rule in odd ways."""

from random import Random
from typing import get_args

from battleforge.cards.model.effects import Affects, EffectType, PileName, keys_of
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.entries import CardKind, Moment
from battleforge.cards.model.run import CardRun

CARDS, ENEMIES, RELICS = "abcdef", "xyz", "pqr"
NUMBERS = [
    *("unit.fury", "target.mark", "unit.block", "target.health % 4", "unit.strength", "card.rank"),
    *("energy", "paid", "played", "round % 3", "unit.is_hero", "unit.hidden", "bonus[card.kind]"),
    *("sum(c.rank for c in hand)", "sum('red' in c.tags for c in deck)", "1 - unit.weak"),
    *("any(c.id == 'a' for c in draw_pile)", "all(c.kind == 'attack' for c in discard_pile)"),
    *("sum(1 for c in exhaust_pile)", "sum(u.mark for u in enemies)", "sum(1 for u in friends)"),
    *("target.clan == 'elf'", "steps[round]", "unit.full_health - unit.health"),
]
DICE = ["d3", "2d2 - 2", "chance(50)", "d4 - 2"]
SCRIPTS = [
    *("unit.health -= 1", "target.health -= d3", "unit.health += 2", "target.block += 2"),
    *("unit.block *= 2\nunit.block += 1", "unit.full_health += d3 - 2", "target.weak += 9"),
    *("unit.fury += 1\ntarget.mark = unit.fury", "unit.hidden = d2 - 1", "target.strength -= 1"),
    *("unit.health -= 4\ntarget.health -= 4", "if target.mark:\n  target.vulnerable = 7"),
]
LOWERING = ["amount = 0", "amount -= 1", "amount += 3", "unit.fury += amount\namount //= 2"]


class _Maker:
    def __init__(self, seed):
        self.rng = Random(seed)
        self.any = self.rng.choice

    def maybe(self, chance, **keys):
        return {key: value for key, value in keys.items() if self.rng.random() < chance}

    def formula(self, on=None, has_dice=True):
        amount = ["amount"] * 6 * (on in ("harm", "afflict", "hit", "block"))
        return self.any(NUMBERS + DICE * 2 * has_dice + amount)

    def effect(self, on=None, is_card=False):
        kinds = [*get_args(EffectType), *["hit"] * 4, "move_card"]
        kind = self.any(kinds + ["script"] * 20 * (on in ("harm", "afflict")))
        source = self.any([*get_args(PileName), "hand", "draw"])
        picks = ["random", "all", *["top"] * 2 * (source == "draw"), *["choose"] * 4 * is_card]
        least = -2 * (kind in ("status", "strength"))
        keys = {
            "value": self.any([self.rng.randint(least, 4)] * 2 + [self.formula(on)]),
            "stat": self.any(["fury", "mark", "hidden"]),
            "script": self.any(SCRIPTS + LOWERING * 4 * (on in ("harm", "afflict"))),
            "enemy": self.any(ENEMIES),
            "card": self.any([self.any(CARDS), self.rng.sample(CARDS, 2)]),
            "from": source,
            "to": self.any(get_args(PileName)),
            "pick": self.any(picks),
            **self.maybe(0.4, affects=self.any(get_args(Affects))),
            **self.maybe(0.3, times=self.any([2, 3, self.formula(on)])),
            **self.maybe(0.2, when=self.formula(on), where=self.any(["card.rank", "card != 'b'"])),
        }
        return {"type": kind} | {key: keys[key] for key in keys_of(kind) if key in keys}

    def effects(self, **how):
        return [self.effect(**how) for _ in range(self.rng.randint(1, 3))]

    def card(self):
        plain = self.formula(has_dice=False)
        return {
            "kind": self.any([*get_args(CardKind), "attack", "attack"]),
            "cost": self.any([0, 1, 1, 1, 2, "X", plain]),
            "effects": self.effects(is_card=True),
            **self.maybe(0.15, exhaust=True, innate=True, retain=True, fleeting=True),
            **self.maybe(0.1, playable=self.formula(has_dice=False)),
            **self.maybe(0.5, upgrade=self.any(CARDS), rank=2, tags=["red"]),
        }

    def trigger(self):
        on = self.any(get_args(Moment))
        return {"on": on, "effects": self.effects(on=on), **self.maybe(0.5, when=self.formula(on))}

    def enemy(self):
        pattern = self.any(["single", "die", "track", "weighted", "weighted"])
        actions = [{"effects": self.effects()} for _ in range(1 if pattern == "single" else 2)]
        weights = [1, 3, "last != 'one'", "2 - streak", self.formula(has_dice=False)]
        for action, name, faces in zip(
            actions, ("one", "two"), ([1, 4], [2, 3, 5, 6]), strict=False
        ):
            action |= {"rolls": faces} if pattern == "die" else {}
            action |= {"id": name, "weight": self.any(weights)} if pattern == "weighted" else {}
        return {
            "health": self.any([5, 12, [3, 9]]),
            "pattern": pattern,
            "actions": actions,
            **self.maybe(0.5 * (pattern == "track"), loop_to=0),
            **self.maybe(0.3, fury=2, clan="elf", hidden=True),
        }

    def group(self):
        return self.rng.choices(ENEMIES, k=self.any([1, 1, 2, 3, 5]))

    def encounter(self):
        hit = "value + unit.strength + target.vulnerable - unit.weak + card.rank"
        caps = dict.fromkeys(("hero_block_cap", "enemy_block_cap", "strength_cap", "weak_cap"), 3)
        deck = {card: self.rng.randint(card == "a", 3) for card in CARDS}
        hero = {"health": self.any([8, 25, 60]), "energy": 3, "deck": deck, "clan": "elf"}
        return {
            "id": "made",
            "hero": "h",
            "enemy": self.group(),
            "max_rounds": self.any([2, 7]),
            "rules": {
                "hand_size": self.rng.randint(2, 5),
                "tokens": self.any(["per_hit", "per_attack"]),
            }
            | self.maybe(0.4, hand_limit=4, lasting=["fury", "hidden"], **caps),
            "stats": {
                "fighter": {"fury": 0, "mark": 1, "hidden": False, "clan": "orc"},
                "card": {"rank": 0, "tags": []},
            },
            "tables": {"bonus": {"attack": 2, "default": 1}, "steps": [1, 0, 2]},
            "combat": self.maybe(0.3, hit=hit, block="value + target.mark", keep_block="unit.mark"),
            "triggers": {f"t{n}": self.trigger() for n in range(self.rng.randint(0, 5))},
            "relics": {relic: self.trigger() for relic in RELICS},
            "cards": {
                card: self.card() | ({"tags": ["red"]} if card == "f" else {}) for card in CARDS
            },
            "heroes": {"h": hero | self.maybe(0.5, relics=["p"])},
            "enemies": {enemy: self.enemy() for enemy in ENEMIES},
        }


def any_encounter(seed):
    return Encounter.from_data(_Maker(seed).encounter(), "made")


def any_run(seed):
    maker = _Maker(seed)
    encounter = maker.encounter()
    encounter["cards"]["a"] = {
        "kind": "attack",
        "cost": 1,
        "effects": [{"type": "hit", "value": 9}],
    }
    encounter["max_rounds"], encounter["heroes"]["h"]["deck"]["a"] = 7, 5
    floors = [{"fight": "one"}, {"fight": "two", "relic": True}, {"rest": 30}, {"remove": 2}]
    data = {
        "id": "made-run",
        "encounter": encounter,
        "relics": maker.rng.sample(RELICS, 2),
        "floors": maker.rng.choices(floors, (2, 2, 1, 1), k=maker.rng.randint(1, 6)),
        "pools": {
            pool: [maker.group() for _ in range(maker.any([1, 3]))] for pool in ("one", "two")
        },
        "rewards": {card: maker.rng.randint(0, 3) for card in CARDS[: maker.rng.randint(0, 6)]},
    }
    return CardRun.from_data(data, "made")
