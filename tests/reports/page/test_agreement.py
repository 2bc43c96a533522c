"""The report, read against itself."""

import ast
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import battleforge as bf
from battleforge.analysis.results.summary_text import estimate_text, number_text
from battleforge.reports.page import blocks, context
from tests.reports.page.test_report import Page
from tests.support import counting_matches

N = 250
ENDS = ("", "_low", "_high")


def patched(game):
    """A design that misses its target, the one before the patch, and the patched path."""
    if game == "tactics":
        before, path, value = bf.load("shrine"), "archetypes.striker.attack", 4
    elif game == "cards":
        before = bf.load("bog-golem").tweak({"targets.win_share.hero": [0.45, 0.8]})
        path, value = "enemies.bog_golem.actions.0.effects.0.value", 3
    else:
        before = bf.load("starter-dungeon").tweak(
            {"cycles": 3, "party.base_strength": 20, "targets.win_share.dungeon": [0.7, 1]}
        )
        path, value = "party.base_strength", 22
    return before.tweak({path: value, "id": "patched"}), before, path


@pytest.fixture(scope="module", params=["tactics", "cards", "raid"])
def case(request):
    design, before, path = patched(request.param)
    with pytest.MonkeyPatch.context() as patch:  # so that a short run has every section
        patch.setattr(context, "FEWEST_FOR_A_STUDY", 10)
        patch.setattr(context, "STEPS_SECONDS", 200)
        patch.setattr(context, "STEPS_SHARE", 1 / 8)
        patch.setattr("battleforge.analysis.findings.remedies.ENOUGH_MATCHES", N)
        patch.setattr(blocks, "_printed", lambda canvas: b"<svg/>")  # they draw these very tables
        with counting_matches() as played:
            report = bf.report(design, N, seed=1, baseline=before)
    return report, path, Counter(played.values())


def test_no_match_is_played_twice(case):
    *_, by_times_played = case
    assert [*by_times_played] == [1]
    assert by_times_played[1] > 4 * N


def wins_of(report):
    return f"win_share.{report.results.design.team_ids[0]}"


def test_each_figure_has_one_value(case):
    report, *_ = case
    tables, summary, wins = report.tables, report.results.summary(), wins_of(report)
    told = [tables["Targets"]["value"], tables["Before and after"]["after"]]
    second = tables["Targets"]["second_bot_value"]
    skill = tables["Skill ladder"].reset_index().set_index(["band", "metric"])["value"]
    told.append(skill["greedy"].reindex(summary.index))
    assert skill["trained"][second.index].tolist() == second.tolist()
    has_expert = "dungeon" not in report.results.design.team_ids
    for band in ("novice", "trained", *["expert"] * has_expert):
        assert skill[band][second.index].tolist() == tables["Targets"][f"{band}_value"].tolist()
    if "The map, or the units" in tables:
        designed = tables["The map, or the units"].loc["as designed"]
        assert designed["value"] == summary["value"][wins] + summary["value"]["undecided"] / 2
    if "Best play" in tables:
        bots = tables["Best play"]["value"]
        assert bots.tolist()[:-1] == skill.xs(wins, level="metric").tolist()
        told.append(tables["One card more, or fewer"].set_index("metric")["before"])
    if "Cycle by cycle" in tables:
        last = tables["Cycle by cycle"]["value"][report.results.design.cycles]
        assert last.tolist() == summary["value"][[wins, "gold"]].tolist()
    for values in told:
        assert values.tolist() == pytest.approx(summary["value"][values.index].tolist())
    text = Page(report.html).text
    assert estimate_text(wins, *summary.loc[wins]) in text
    assert f" from {number_text(wins, summary['value'][wins])}. A missing bar" in text
    by_first = report.results.summary("first")["value"]
    sentences = re.findall(r"([\d.]+%) with (\w+) first", text)
    assert len(sentences) == 2 * ("The map, or the units" in report.tables)
    assert all(share == number_text(wins, by_first[team, wins]) for share, team in sentences)


def test_a_step_back_to_the_baseline_is_the_patch_reversed(case):
    report, path, _ = case
    step = report.tables["Which numbers matter"].loc[path]
    patch = report.tables["Before and after"]["change"][wins_of(report)]
    assert patch != 0
    assert -patch in (pytest.approx(step["down"]), pytest.approx(step["up"]))


def test_no_change_is_impossible(case):
    report, *_ = case
    tables, levels = report.tables, report.results.summary()["value"]
    reached = [
        levels[wins_of(report)] + tables["Which numbers matter"][way + end]
        for way in ("down", "up")
        for end in ENDS
    ]
    for name in ("Before and after", "Before and after, by starter", "One card more, or fewer"):
        if name in tables:
            rows = tables[name].reset_index()
            assert np.allclose(rows["before"] + rows["change"], rows["after"])
            shares = rows[rows["metric"].str.contains("share|undecided")]
            reached += [shares["before"] + shares["change" + end] for end in ENDS]
            assert (rows["before"] + rows["change_low"]).min() > -1e-9
    if "Worth of abilities and units" in tables:
        rows = tables["Worth of abilities and units"].reset_index()
        own = levels["win_share." + rows["team"]].to_numpy()
        reached += [own - rows["worth" + end] for end in ENDS]
    shares = np.concatenate(reached)
    assert -1e-9 < np.nanmin(shares) < np.nanmax(shares) < 1 + 1e-9


def test_a_missed_target_comes_with_a_tweak_that_meets_it_on_fresh_seeds(case):
    report, *_ = case
    design, wins = report.results.design, wins_of(report)
    assert report.tables["Targets"]["verdict"][wins] == "missed"
    (row,) = report.tables["Findings"].query("tweak != ''").to_dict("records")
    assert row["tweak"] in Page(report.html).text
    changes = ast.literal_eval(row["tweak"].removeprefix("design.tweak"))
    corrected = design.tweak(changes)
    assert bf.simulate(corrected, N, 1).summary()["value"][wins] == row["value"]
    n, seed = re.search(r"in ([\d,]+) matches on fresh seeds \(seed (\d+)", row["finding"]).groups()
    fresh = bf.studies.check(corrected, int(n.replace(",", "")), int(seed))
    assert int(seed) != 1
    assert set(fresh["verdict"]) == {"met"}
    steps = report.tables["Which numbers matter"].loc[list(changes)]
    assert all(label in row["finding"] for label in steps["label"])
    assert not steps["quirk"].any()


def test_a_quirk_is_named_and_not_ranked(case):
    report, *_ = case
    steps, text = report.tables["Which numbers matter"], Page(report.html).text
    alike = (steps[["down_low", "up_low"]] > 0).all(axis=1)
    alike |= (steps[["down_high", "up_high"]] < 0).all(axis=1)
    assert alike.tolist() == (steps["quirk"] != "").tolist() == sorted(alike)
    assert ("a quirk of the bot" in text) == alike.any()
    assert ("No step has a clear effect" in text) == (steps["clear"] == "").all()
    for label in steps["label"][alike]:
        assert f"strongest single step is {label}" not in text


@pytest.mark.parametrize(("first", "column"), [("wardens", "if_first"), ("raiders", "if_second")])
def test_a_fixed_starters_share_is_the_same_among_the_sides(ford, undrawn, first, column):
    report = bf.report(ford.tweak({"first": first, "targets": {}}), N)
    values = report.results.summary()["value"]
    row = report.tables["The map, or the units"].loc["as designed"]
    assert row[column] == values["win_share.wardens"] + values["undecided"] / 2
    assert row["value"] == pytest.approx((row["if_first"] + row["if_second"]) / 2)


def test_a_verdict_that_its_interval_seems_to_contradict_is_explained(ford):
    explained = set()
    for n in (20, 40):
        worth = bf.studies.worth(ford, n)
        change = bf.compare(ford, ford.tweak({"archetypes.striker.attack": 4}), n)
        same = bf.compare(ford, ford, n)
        for study, rows, name in (
            (worth, worth, "worth"),
            *((each, pd.concat([each, each.by_first]), "change") for each in (change, same)),
        ):
            doubted = rows[rows["verdict"].isin(["unclear", "no clear change"])]
            seems_clear = ((doubted[f"{name}_low"] > 0) | (doubted[f"{name}_high"] < 0)).any()
            assert ("although its brackets leave out zero" in repr(study)) == seems_clear
            explained.add((name, seems_clear))
    assert explained >= {("worth", True), ("change", True), ("change", False)}


def test_a_short_report_names_what_it_leaves_out_and_says_nothing_twice(ford, undrawn):
    aimed = ford.tweak({"targets": {"rounds": [1, 50], "undecided": [0, 1]}})
    spares = {f"archetypes.spare{n}": ford.catalog.archetypes["scout"].to_data() for n in range(20)}
    html = bf.report(
        [aimed.tweak(spares)] * 2, 240, baseline=[ford.tweak({"targets": {}})] * 2
    ).html
    text = Page(html).text
    in_short = re.search(r"both targets are met\..*", text)[0]
    assert in_short.count("all but settles the match") == 1
    assert "the report would add “Matchups”, “The map, or the units?”, “Worth of" in text
    assert "Targets rounds none -> [1, 50]" in text
    assert re.search(r"<summary>\d+ more</summary>", html)


def test_a_report_says_whose_defeat_and_which_campaigns_it_means(jaw_worm, dungeon, undrawn):
    assert "How they end: one side defeated 100.0%" in bf.report(jaw_worm, 4).html
    text = Page(bf.report(dungeon.tweak({"cycles": 1}), 4).html).text
    assert "That is from longer campaigns than this design's." in text
