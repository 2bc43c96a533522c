"""A side's label says which list it is, whatever the lists' ids."""

from itertools import permutations

import pytest

import battleforge as bf
from battleforge.armies.rules.labels import labels


@pytest.fixture
def original(army_folder):
    return bf.load("border-watch.json")


def sizes(battle):
    return {key: len(team.units) for key, team in battle.teams.items()}


@pytest.mark.parametrize(
    ("copied", "label", "title"),
    [
        (lambda army: army.rename("Mk II"), "mk-ii", "Mk II"),
        (lambda army: bf.load(bf.save(army, "lean.json")), "lean", "Border Watch (lean)"),
        (lambda army: army, "border-watch-changed", "Border Watch (border-watch-changed)"),
    ],
)
def test_a_copy_never_takes_the_label_of_its_original(original, ruins, copied, label, title):
    copy = copied(original.remove_unit(0, 3))
    assert copy.id == original.id
    for one, other in permutations((copy, original)):
        assert sizes(one.against(other, ruins)) == {label: 6, "border-watch": 7}
        standings = bf.studies.round_robin([one, other], ruins, 4).standings
        assert standings["points"].to_dict() == {label: 227, "border-watch": 287}
    assert copy.against(original, ruins).title.startswith(f"{title} against Border Watch")


def test_lists_that_nothing_tells_apart_are_numbered_in_order(original, ruins):
    battle = original.remove_unit(0, 3).against(original.set_limit(310), ruins)
    assert sizes(battle) == {"border-watch-1": 6, "border-watch-2": 7}
    assert battle.title == "Border Watch (border-watch-1) against Border Watch (border-watch-2)"


def test_labels_are_distinct_and_leave_a_lists_own_id_to_it(original):
    def called(key, name):
        return original.tweak({"id": key, "name": name})

    assert labels([called("x", "Red"), called("x", "Blue"), called("y", "Red")]) == [
        "red",
        "blue",
        "y",
    ]
    assert labels([called("x", "Y"), called("x", "Z"), called("y", "Q")]) == ["x-1", "x-2", "y"]
    assert labels([original, original, called("border-watch-2", "Q")]) == [
        "border-watch",
        "border-watch-3",
        "border-watch-2",
    ]
    assert labels([called("a b", "Red"), called("a.b", "Blue")]) == ["red", "blue"]
    assert labels([called("x", "!"), called("x", "?")]) == ["x-1", "x-2"]


def test_the_maps_starter_and_targets_stay_with_their_sides(original, ruins):
    scenario = ruins.tweak({"first": "cult", "targets": {"win_share.watch": [0.4, 0.6]}})
    battle = original.rename("Mk II").against(original, scenario)
    assert (battle.first, [*battle.targets]) == ("border-watch", ["win_share.mk-ii"])
