"""A report says for which players each thing holds."""

import ast

import pytest

import battleforge as bf
from battleforge.analysis.findings.scope import Opinion, Scope, Standing
from battleforge.analysis.training import trainer
from tests.analysis.skill.test_ladder import AS_BLUE, duel
from tests.reports.page.test_levels import text_of

BANDS = ("novice", "greedy", "trained", "expert")
VERDICTS = {"+": "agrees", "-": "disagrees", "?": "cannot tell"}

pytestmark = pytest.mark.usefixtures("undrawn")


@pytest.mark.parametrize(
    ("marks", "label", "standing"),
    [
        ("+*++", "Holds for all players", Standing.HOLDS),
        ("-*+ ", "Holds for casual and trained players", Standing.HOLDS),
        ("--*+", "Only for trained and expert players", Standing.HOLDS),
        ("+*??", "Holds for novice and casual players", Standing.UNKNOWN),
        ("+*+-", "Not for expert players", Standing.MIXED),
        ("---*", "Only for expert players", Standing.MIXED),
        ("?*-?", "Only for casual players", Standing.CASUAL_ONLY),
    ],
)
def test_a_label_names_only_the_players_who_bear_a_finding_out(marks, label, standing):
    """`*` marks the band whose finding it is, and a space one that was not asked."""
    pairs = zip(BANDS, marks, strict=True)
    others = {band: Opinion(VERDICTS[mark], "51%", "") for band, mark in pairs if mark in VERDICTS}
    scope = Scope(BANDS, BANDS[marks.index("*")], others)
    assert (scope.label, scope.standing) == (label, standing)
    assert ("does not settle" in scope.remark) == ("?" in marks[1:])


def test_what_only_stronger_players_show_comes_first_with_a_change_for_them():
    """Red outlasts blue in a fight, but the report's own bots never strike as red."""
    design = duel(archetypes__scout__health=[1, 1, 99], max_rounds=9).tweak(
        {"units.r1.health": 12, "targets": {"win_share.blue": [0.3, 1]}}
    )
    report = bf.report(design, 1_000, bots=AS_BLUE)
    found, text = report.tables["Findings"], text_of(report)
    assert "the target is met. Trained and expert players miss the target for the win" in text
    assert list(report.tables["Targets"][["verdict", "trained_verdict"]].iloc[0]) == [
        "met",
        "missed",
    ]
    first = found.iloc[0]
    assert first["finding"].startswith("Team red is favoured among trained players")
    assert report.tables["Trained styles"]["words"]["red"].iloc[0] in first["advice"]
    (own,) = found[found["finding"].str.startswith("Team blue is favoured:")].to_dict("records")
    assert own["players"] == "Only for the chosen bots"
    assert "for trained players 0.0%" in own["others"]
    (change,) = found.query("tweak != ''").to_dict("records")
    assert change["finding"].startswith("The smallest change found for trained players is")
    changed = design.tweak(ast.literal_eval(change["tweak"].removeprefix("design.tweak")))
    habits = bf.train(design, effort=0.1)
    assert bf.simulate(changed, 200, bots=habits).summary()["value"]["win_share.blue"] >= 0.3


def test_a_short_report_names_a_target_that_only_stronger_players_miss():
    design = duel().tweak({"targets": {"win_share.blue": [0.9, 1]}})
    report = bf.report([design] * 2, 100, bots=AS_BLUE)
    assert "The win share of blue is too low for trained players" in text_of(report)
    overview = report.tables["Overview"]
    assert list(overview[["verdict", "missed for"]].iloc[0]) == ["met", "trained, expert"]


@pytest.mark.parametrize("bots", ["greedy", "trained", {"red": "expert:20"}], ids=str)
def test_it_trains_once_for_the_design_and_once_for_its_baseline(bots, monkeypatch):
    learn, trained = trainer._learn, []

    def briefly(design, seed, effort, *more):
        trained.append(design)
        return learn(design, seed, 0.001, *more)

    monkeypatch.setattr(trainer, "_learn", briefly)
    monkeypatch.setattr(trainer, "_remembered", {})
    before = duel(archetypes__scout__health=[1, 1, 99])
    after = before.tweak({"units.r1.health": 12})
    report = bf.report(after, 260, bots=bots, baseline=before)
    assert "The map, or the units" in report.tables or isinstance(bots, dict)
    assert trained == [after, before]
    assert "learnt each of the two versions once" in text_of(report)
    was = report.tables["Before and after"]["before"]
    assert list(was) == list(bf.simulate(before, 260, bots=bots).summary()["value"][was.index])
