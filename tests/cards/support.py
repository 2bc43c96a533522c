from hypothesis import strategies as st

import battleforge as bf
from tests.support import FIXTURES

JAW_WORM = bf.load(FIXTURES / "jaw-worm.toml")
TYPES = ["hit", "block", "strength", "vulnerable", "weak", "lose_hp", "draw"]


def effects(text):
    """From words such as "hit 2 3, weak 1": a type, a value and perhaps the times."""
    parts = (part.split() for part in text.split(",") if part)
    return [
        dict(zip(("type", "value", "times"), [kind, *map(int, rest)], strict=False))
        for kind, *rest in parts
    ]


def card(text, cost=0, kind="skill", **rest):
    return {"kind": kind, "cost": cost, "effects": effects(text), **rest}


def encounter(cards, enemy="", copies=1, **changes):
    """Both sides have 30 health. The hand is the whole deck, unless `hand_size` is changed."""
    actions = [{"effects": effects(enemy)}] if isinstance(enemy, str) else enemy
    start = {
        "cards": {
            key: card(each) if isinstance(each, str) else each for key, each in cards.items()
        },
        "heroes.ironclad": {"health": 30, "energy": 3, "deck": dict.fromkeys(cards, copies)},
        "enemies.jaw_worm": {"health": 30, "pattern": "single", "actions": actions},
        "rules.hand_size": 10,
    }
    for short, table in (("hero", "heroes.ironclad"), ("foe", "enemies.jaw_worm")):
        changes = {key.replace(f"{short}__", f"{table}."): value for key, value in changes.items()}
    return JAW_WORM.tweak(start).tweak({key.replace("__", "."): v for key, v in changes.items()})


@st.composite
def small_encounters(draw):
    def some_effects():
        kinds = draw(st.lists(st.sampled_from(["hit", "hit", *TYPES]), min_size=1, max_size=2))
        times = {"hit": st.integers(1, 2)}
        return ",".join(
            f"{kind} {draw(st.integers(1, 2))} {draw(times.get(kind, st.just(1)))}"
            for kind in kinds
        )

    destinations = st.sampled_from([{}, {}, {"exhaust": True}, {"kind": "power"}])
    cards = {
        key: card(some_effects(), draw(st.integers(1, 2)), **draw(destinations)) for key in "ab"
    }
    cards["c"] = card(some_effects(), 0, exhaust=True)
    cards["d"] = card("hit 1", 1)
    pattern = draw(st.sampled_from(["single", "die", "track"]))
    actions = [{"effects": effects(some_effects())} for _ in range(1 if pattern == "single" else 2)]
    if pattern == "die":
        actions[0]["rolls"], actions[1]["rolls"] = [1, 4], [2, 3, 5, 6]
    return encounter(
        cards,
        actions,
        hero__deck__d=2,
        hero__health=draw(st.integers(2, 5)),
        hero__energy=2,
        foe__health=draw(st.integers(4, 8)),
        foe__pattern=pattern,
        foe__loop_to=draw(st.sampled_from([None, 0])) if pattern == "track" else None,
        rules__hand_size=draw(st.integers(1, 3)),
        rules__tokens=draw(st.sampled_from(["per_hit", "per_attack"])),
        max_rounds=3,
    )


KILN, KILN_RUN = (bf.load(FIXTURES / f"{name}.toml") for name in ("kiln", "kiln-run"))
