import battleforge as bf
from battleforge.analysis.findings.remedies import remedies
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.reports.page import advice


def found(design, paths, n=100):
    runner = StudyRunner(0, "greedy", progress=False)
    parameters = [each for each in parameters_of(design).in_play() if each.path in paths]
    return remedies(runner.play([design], n, "")[0], parameters, runner, 20)


def one_raid(dungeon, **targets):
    """The party's strength is 60, and the dungeon's defense is 12, with no gold to add to it."""
    party = {"party.base_strength": 60, "party.increment": 0, "party.spread": 0}
    fixed = {"cycles": 1, "economy.starter_gold": 0, **party}
    return dungeon.tweak(fixed | {"targets": {"win_share.dungeon": [0.9, 1], **targets}})


def test_a_lever_is_pushed_past_a_flat_stretch_and_no_further_than_it_must(dungeon):
    (remedy,) = found(one_raid(dungeon), ["party.base_strength", "economy.base_reward"])
    assert remedy.changes == {"party.base_strength": 12}


def test_two_numbers_are_changed_where_one_cannot_do_it(dungeon):
    design = one_raid(dungeon, gold=[500, 600])
    design = design.tweak({"party.base_strength": 13})
    (remedy,) = found(design, ["party.base_strength", "economy.base_reward"])
    assert remedy.changes["party.base_strength"] == 12
    assert 500 <= remedy.changes["economy.base_reward"] <= 600


def test_where_no_change_meets_all_the_targets_each_gets_its_own_answer(dungeon):
    wins, rounds = found(one_raid(dungeon, rounds=[5, 6]), ["party.base_strength"])
    assert (wins.missed, wins.changes) == (["win_share.dungeon"], {"party.base_strength": 12})
    assert (rounds.missed, rounds.changes) == (["rounds"], {})


def test_a_design_that_meets_its_targets_needs_none(dungeon):
    assert found(one_raid(dungeon).tweak({"party.base_strength": 5}), ["cycles"]) == []


def test_the_search_stops_when_its_matches_run_out(dungeon, monkeypatch):
    monkeypatch.setattr("battleforge.analysis.findings.remedies.LEAST_SECONDS", 0)
    monkeypatch.setattr("battleforge.analysis.findings.remedies.MOST_RUNS", 0.4)
    for n, tried in ((100, 2), (10, 0)):
        (remedy,) = found(one_raid(dungeon), ["party.base_strength"], n)
        assert (remedy.changes, remedy.tried, remedy.needs_matches) == ({}, tried, True)


def test_the_report_says_when_none_was_found(dungeon, monkeypatch):
    monkeypatch.setattr(advice, "FEWEST_FOR_A_STUDY", 4)
    report = bf.report(dungeon.tweak({"cycles": 1, "targets.undecided": [0.9, 1]}), 20)
    assert "No change was found that meets the target for the share undecided" in report.html
    assert "design.tweak" not in report.html


def test_sensitivity_does_not_rank_a_number_whose_steps_both_help_one_side():
    design = bf.load("shrine").tweak({"archetypes.striker.attack": 4})
    table = bf.studies.sensitivity(design, 40, seed=1)
    quirks = table[table["quirk"] != ""]
    assert table.loc["abilities.area_damage.range", "quirk"] == "both ways help pilgrims"
    assert list(table.index[-len(quirks) :]) == list(quirks.index)
    assert "a quirk of the bot" in repr(table)
    drawn = [each.get_text() for each in bf.plots.sensitivity(table, 99).get_yticklabels()]
    assert {text.partition(":")[0] for text in drawn} == {*table["label"]} - {*quirks["label"]}


def test_a_change_that_stops_play_is_no_answer(ford):
    slow = ford.tweak({"targets": {"rounds": [40, 50]}})
    frozen = slow.tweak({"terrain.open.move_cost": 9})
    assert set(bf.studies.check(frozen, 20)["verdict"]) == {"met"}
    (remedy,) = found(slow, ["terrain.open.move_cost"])
    assert remedy.tried > 2
    assert remedy.changes == {}


def test_the_report_puts_an_impossible_target_before_more_matches(dungeon, monkeypatch):
    monkeypatch.setattr(advice, "FEWEST_FOR_A_STUDY", 4)
    html = bf.report(one_raid(dungeon, raids_repelled=[5, 6]), 10).html
    assert html.index("a campaign has 1 raid") < html.index("See first to the warning")
    assert "A larger n may find one" not in html


def test_a_change_that_this_run_cannot_show_says_so(dungeon):
    html = bf.report(one_raid(dungeon), 30).html  # 30 wins in 30 reach down to 88.6%
    assert "design.tweak" in html
    assert "A run of only 30, like this one, will find it too close to call." in html
