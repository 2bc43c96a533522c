"""Whatever is pressed, in whatever order, the studio neither fails nor loses anything."""

from random import Random

import pytest
from ipywidgets import Button, Checkbox, Dropdown, IntSlider, Text, Textarea

import battleforge as bf
from battleforge.tactics.editing.starting_points import as_new
from battleforge.widgets.canvas import PictureCanvas
from battleforge.widgets.parts import Notice
from tests.support import FIXTURES, MARKUP
from tests.widgets.designer import visible

STEPS = 150
TEXTS = [
    "",
    "0",
    "1",
    "3",
    "9",
    "12",
    "-2",
    "40000",
    "0.5",
    "x",
    "scout",
    "red",
    "a b",
    "兵",
    MARKUP,
]
LEFT_ALONE = ("Playtest", "Save", "Save as", "Upload", "New", "")


def act_at_random(me, rng):
    if me.find(PictureCanvas) and rng.random() < 0.25:
        me.drag(*((rng.randint(-1, 10), rng.randint(-1, 10)) for _ in range(rng.randint(1, 3))))
        return
    kinds = Button, Checkbox, Dropdown, IntSlider, Text, Textarea
    control = rng.choice(
        [each for each in visible(me.editor) if isinstance(each, kinds) and not each.disabled]
    )
    if isinstance(control, Button):
        if control.description not in LEFT_ALONE or control.icon:
            control.click()
    elif isinstance(control, Checkbox):
        control.value = not control.value
    elif isinstance(control, Dropdown):
        control.index = rng.randrange(len(control.options))
    elif isinstance(control, IntSlider):
        control.value = rng.randint(control.min, control.max)
    else:
        control.value = rng.choice(TEXTS)


@pytest.mark.parametrize("seed", range(4))
def test_random_use(studio, monkeypatch, seed):
    use_at_random(
        studio, monkeypatch, ["ford.toml", "clearing.toml", None, "ruins.toml"][seed], seed
    )


@pytest.mark.parametrize(("name", "page"), [("marches", "Tables"), ("oath", "Stats")])
def test_random_use_of_own_rules(studio, monkeypatch, name, page):
    use_at_random(studio, monkeypatch, bf.load(FIXTURES / f"{name}.toml"), 0, "Rules", page)


def test_random_use_of_goals(studio, monkeypatch):
    use_at_random(studio, monkeypatch, as_new(bf.load(FIXTURES / "twin-fords.toml")), 0, "Goals")


def use_at_random(studio, monkeypatch, name, seed, *pages):
    errors, notice_of = [], Notice.of
    monkeypatch.setattr(Notice, "of", lambda error: errors.append(error) or notice_of(error))
    me, rng = studio(name), Random(seed)
    opened = me.value
    if me.question:
        me.press("Close")
    me.press(*pages)
    for _ in range(STEPS):
        act_at_random(me, rng)
    for error in errors:
        if not isinstance(error, bf.BattleForgeError):
            raise error
    last = me.value
    assert last != opened
    assert bf.load(bf.save(last, f"last{last.SUFFIX}")) == last
    again = studio(opened)
    again.press("Restore it")
    assert again.value == last
    me.press(*["Undo"] * me.undo_steps)
    assert me.value == opened
