import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import battleforge as bf
from battleforge.armies import ArmyList
from battleforge.armies.model.prices import prices
from tests.support import FIXTURES, MARKUP

UNIT = {"unit": "raiders", "models": 2}
UNITS = st.fixed_dictionaries(
    {
        "unit": st.sampled_from(["captain", "raiders", "rangers", "healer", "兵 a.b", MARKUP]),
        "models": st.integers(1, 1000),
        "options": st.dictionaries(
            st.sampled_from(["sword", "bow", "padding", "medicine", MARKUP]), st.integers(1, 1000)
        ),
    }
)


def test_border_watch_costs_287(watch, borderlands):
    costs = watch.cost(borderlands)
    assert (costs.total, costs.detachments, costs.units) == (287, (287,), ((75, 102, 50, 60),))
    assert (costs.count(category="troops"), costs.points(category="troops")) == (2, 152)
    assert (costs.count(unit="healer"), costs.points(unit="healer", detachment=0)) == (1, 60)
    assert (costs.count(category="scouts"), costs.count(unit="champion")) == (1, 0)


def test_what_is_unknown_is_free_and_too_few_models_earn_no_refund(watch):
    assert watch.add_unit(0, "wizard", 9).set_option(0, 0, "lance").cost().total == 287
    assert watch.set_models(0, 1, 1).cost().units[0][1] == 60 + 4


@settings(max_examples=40)
@given(st.lists(UNITS, max_size=5), st.randoms(use_true_random=True))
def test_any_list_costs_the_same_in_any_order_and_survives_json(borderlands, units, rng):
    empty = borderlands.new_list(MARKUP, 500)
    direct, army = empty.add_detachment({"type": "x", "units": units}), empty.add_detachment("x")
    edits = []
    for at, unit in enumerate(units):
        army = army.add_unit(0, unit["unit"], 7, {"gone": 1})
        edits += [("set_models", at, unit["models"]), ("set_option", at, "gone", 0)]
        edits += [("set_option", at, *each) for each in unit["options"].items()]
    rng.shuffle(edits)
    for name, *arguments in edits:
        army = getattr(army, name)(0, *arguments)
    by_price = sum(
        price.points * price.times_paid(borderlands.units[unit.unit], unit)
        for unit in army.detachments[0].units
        for price in prices(borderlands)
        if price.unit == unit.unit
    )
    assert army.cost().total == direct.cost().total == by_price
    assert ArmyList.from_json(army.to_json()) == ArmyList.from_dict(army.to_dict()) == army


def test_edits_return_copies(watch, borderlands):
    before = watch.to_dict()
    new = borderlands.new_list("New Guard", 50)
    assert (new.id, new.catalog_version, new.detachments) == ("new-guard", "1.1", ())
    army = (
        watch.add_detachment("patrol", "Eyes")
        .add_unit(1, "rangers")
        .replace_unit(0, 3, "champion")
        .remove_unit(0, 1)
        .rename("Day Shift")
    )
    assert [[(u.unit, u.models) for u in each.units] for each in army.detachments] == [
        [("captain", 1), ("rangers", 2), ("champion", 1)],
        [("rangers", 2)],
    ]
    assert (army.name, army.remove_detachment(0).detachments[0].name) == ("Day Shift", "Eyes")
    assert watch.to_dict() == before == json.loads(watch.origin.read_text())
    with pytest.raises((TypeError, ValueError, bf.BattleForgeError)):
        watch.detachments[0].units[0].options["sword"] = 2


@pytest.mark.parametrize("position", [-1, 4, 1.5, "0", None])
def test_a_bad_position_says_what_there_is(watch, position):
    with pytest.raises(bf.BattleForgeError, match="has 4 units, counted from 0"):
        watch.remove_unit(0, position)


def holding(**unit):
    return {"detachments": [{"type": "warband", "units": [UNIT | unit]}]}


SIZES = {
    "points_limit": (1, 1_000_000, lambda n: {"points_limit": n}),
    "detachments": (0, 20, lambda n: {"detachments": [{"type": "patrol"}] * n}),
    "units": (0, 200, lambda n: {"detachments": [{"type": "patrol", "units": [UNIT] * n}]}),
    "models": (1, 1_000, lambda n: holding(models=n)),
    "options": (0, 100, lambda n: holding(options={f"o{at}": 1 for at in range(n)})),
    "sword": (1, 1_000, lambda n: holding(options={"sword": n})),
}


@pytest.mark.parametrize("key", SIZES)
def test_the_size_limits_at_their_edges(watch, tmp_path, key):
    (least, most, change), path = SIZES[key], tmp_path / "edge.json"
    for size in (least, most):
        path.write_text(json.dumps(watch.to_dict() | change(size)))
        assert bf.load(path) == ArmyList.from_dict(watch.to_dict() | change(size))
    for size in (most + 1, *([0] if least else [])):
        path.write_text(json.dumps(watch.to_dict() | change(size)))
        with pytest.raises(bf.FileFormatError, match=f"edge.json.*{key}.*{most:,}"):
            bf.load(path)


def test_an_edit_keeps_to_the_limits_too(watch):
    full = watch.replace_detachment(0, {"type": "warband", "units": [UNIT] * 200})
    for edit in (lambda: full.add_unit(0, UNIT), lambda: watch.set_models(0, 0, 1_001)):
        with pytest.raises(bf.FileFormatError):
            edit()


@pytest.mark.parametrize(
    "change",
    [holding(models="2"), holding(models=True), holding(option={}), {"detachments": {}}],
)
def test_a_wrong_shape_is_refused(watch, change):
    with pytest.raises(bf.FileFormatError, match="detachments"):
        ArmyList.from_dict(watch.to_dict() | change)


def test_a_list_with_no_catalog_takes_one_from_a_lookup(borderlands):
    army = ArmyList.from_json((FIXTURES / "armies/border-watch.json").read_text())
    assert army.validate(lookup={"borderlands": borderlands}) == []
    assert army.cost(lookup=lambda key: borderlands).total == 287
    for lookup in (None, {}, {}.__getitem__):
        with pytest.raises(bf.UnknownCatalogError, match="borderlands"):
            army.validate(lookup=lookup)


def test_a_designers_text_stays_text(watch, borderlands):
    catalog = borderlands.tweak({"name": MARKUP, "units.captain.name": MARKUP})
    army = watch.using(catalog).rename(MARKUP).add_detachment(MARKUP, MARKUP).add_unit(1, MARKUP)
    for html in (army.roster(), catalog._repr_html_(), army.validate()._repr_html_()):
        assert "&lt;img" in html
        assert "<img" not in html


@pytest.mark.parametrize(("now", "then"), [("1.9", "1.10"), ("v09b", "v10b"), ("beta", "beta.1")])
def test_the_next_version(borderlands, now, then):
    assert borderlands.tweak({"version": now}).next_version == then


def test_a_wrong_way_to_edit_names_the_right_one(watch, borderlands):
    with pytest.raises(ValueError, match="such as set_limit"):
        watch.points_limit = 400
    with pytest.raises(ValueError, match="The tweak method"):
        borderlands.units["healer"].points = 4
    with pytest.raises(bf.BattleForgeError, match=r'as in \{"sword": 1}'):
        watch.add_unit(0, "captain", options=["sword"])
