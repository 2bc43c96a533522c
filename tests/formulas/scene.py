"""A small vocabulary and a scene, for trying formulas with no game."""

from battleforge.formulas.evaluation import Rolls, Scene, run
from battleforge.formulas.scripts import checked
from battleforge.formulas.vocabulary import (
    Entry,
    Group,
    Kind,
    Number,
    Place,
    Vocabulary,
    Word,
    Words,
)

GAITS = frozenset(["foot", "horse"])
UNIT = {
    "id": Word(None, frozenset()),
    "health": Number(can_be_set=True, least=0, most="full_health"),
    "full_health": Number(),
    "skill": Number(can_be_set=True, least=-10, most=10),
    "flies": Number(can_be_set=True, is_truth=True),
    "gait": Word(GAITS, GAITS),
    "tags": Words(frozenset(["big", "old"])),
}
NAMES = {"unit": Entry("unit"), "target": Entry("unit"), "friends": Group("unit")}
WORDS = Vocabulary(
    {"unit": Kind(UNIT, is_on_board=True)},
    {
        "bonus": 3,
        "day": (10, 20, 30),
        "pace": {"foot": 1, "default": 4},
        "chart": {"foot": {"horse": 5, "default": 6}, "default": {"default": 7}},
        "gappy": {"foot": 1},
    },
    frozenset([*NAMES, "weapon"]),
)
FORMULA = Place(NAMES, has_dice=True)
SCRIPT = Place(NAMES, has_dice=True, is_script=True, results=("damage",))


def scene(seed=0):
    body = {"health": 6, "full_health": 9, "skill": 2, "flies": 0}
    unit = body | {"id": "a", "gait": "foot", "tags": ("big", "old")}
    target = body | {"id": "b", "gait": "horse", "tags": ("old",), "health": 4}
    return Scene({"unit": unit, "target": target, "friends": [unit, target]}, None, Rolls(seed))


def program(text, place=FORMULA):
    found = checked(text, place, WORDS)
    assert found.mistakes == ()
    return found.program


def value(text, place=FORMULA):
    return run(program(text, place), scene())
