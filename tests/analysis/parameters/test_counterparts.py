"""Patch notes for a changed army list speak of that list alone."""

import pytest

import battleforge as bf
from battleforge.analysis.parameters.differences import differences


def said(before, after):
    return [each.text for each in differences(before, after) if not each.follows]


@pytest.fixture(scope="module")
def foe(watch):
    return watch.tweak({"id": "foe", "name": "Foe"})


@pytest.mark.parametrize(
    ("change", "notes"),
    [
        (lambda army: army.set_models(0, 1, 2), ["border-watch: raiders 3 -> 2 models"]),
        (lambda army: army.remove_unit(0, 2), ["border-watch: rangers removed (2 models)"]),
        (
            lambda army: army.replace_unit(0, 3, "champion"),
            ["border-watch: healer removed (1 model)", "border-watch: champion added (1 model)"],
        ),
        (
            lambda army: army.set_option(0, 0, "banner", 0),
            ["border-watch's captain-1 abilities buff -> none"],
        ),
        (
            lambda army: army.set_models(0, 1, 2).tweak({"id": "lean"}),
            ["lean takes the side that border-watch had", "lean: raiders 3 -> 2 models"],
        ),
    ],
)
def test_the_other_list_is_not_mentioned(watch, foe, ruins, change, notes):
    assert said(watch.against(foe, ruins), change(watch).against(foe, ruins)) == notes


def test_models_are_matched_by_their_kit(watch, foe, ruins):
    mixed = watch.set_limit(400).add_unit(0, "raiders", 2)
    before, after = (army.against(foe, ruins) for army in (mixed, mixed.remove_unit(0, 1)))
    assert not [text for text in said(before, after) if "weapons" in text or "foe" in text]


def test_a_designers_own_numbering_is_kept(watch, foe, ruins):
    battle = watch.against(foe, ruins)
    assert said(battle, battle.tweak({"units.raiders-1": None})) == [
        "border-watch's raiders-1 removed"
    ]
    assert said(battle, battle.tweak({"units.raiders-1.at": [0, 0]})) == [
        "border-watch's raiders-1 at [5, 1] -> [0, 0]"
    ]


@pytest.mark.usefixtures("brief_training", "undrawn")
def test_each_side_is_compared_with_itself(watch, ruins, monkeypatch):
    monkeypatch.setattr(
        "battleforge.reports.page.chapters.advice", lambda context: []
    )  # a long search
    lean = watch.remove_unit(0, 3).rename("Lean")
    before, after = watch.against(watch, ruins), lean.against(watch, ruins)
    table = bf.compare(before, after, 60)
    was, now = (bf.simulate(each, 60).summary()["value"] for each in (before, after))
    for old, new in zip(before.team_ids, after.team_ids, strict=True):
        row = table.loc[f"win_share.{new}"]
        assert (row["before"], row["after"]) == (was[f"win_share.{old}"], now[f"win_share.{new}"])
    notes = table.patch_notes()
    assert "- lean takes the side that border-watch had\n" in notes
    assert notes.count("takes the side") == 1
    assert "- lean: healer removed (1 model)\n" in notes
    assert " team " not in notes
    in_report = bf.report(after, n=60, baseline=before).patch_notes
    assert in_report.partition("| … with")[0] == notes.partition("| … with")[0]


def test_a_numbered_copy_is_not_taken_for_a_list_that_met_itself(watch, foe, ruins):
    copy = watch.tweak({"id": "border-watch-2"})
    assert said(copy.against(foe, ruins), watch.against(foe, ruins)) == [
        "border-watch takes the side that border-watch-2 had"
    ]
