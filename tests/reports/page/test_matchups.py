"""A report finds an overpowered archetype, and none where there is none."""

import numpy as np
import pandas as pd
import pytest

import battleforge as bf
from battleforge.analysis.findings.findings import answers
from battleforge.analysis.results.summary_text import estimate_text
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.intervals import pooled_score
from battleforge.analysis.tactics import substitutions
from battleforge.analysis.tactics.substitutions import Substitutions, substitution_questions
from battleforge.reports.tactics import sections
from tests.support import arena, unit


def mirror(*names):
    """Copies of the scout, each on a row of its own. The first starts far better placed."""
    rows, places = range(len(names)), [2, *[0] * (len(names) - 1)]
    red = [unit(f"r{y}", "scout", places[y], y) for y in rows]
    blue = [unit(f"b{y}", "scout", 7 - places[y], y) for y in rows]
    scenario = arena(red, blue, ["." * 8] * len(names), max_rounds=20)
    scout = scenario.catalog.archetypes["scout"]
    changes = {f"archetypes.{name}": scout for name in names}
    return scenario.tweak(
        changes | {f"units.{t}{y}.archetype": names[y] for t in "rb" for y in rows}
    )


def found_in(scenario, seed=0, n=200):
    asked = [*substitution_questions(Substitutions(scenario), n)]
    (told,) = answers([asked], StudyRunner(seed, "greedy", progress=False))
    return [answer.question.words(answer.found) for answer in told]


@pytest.fixture(scope="module")
def fair():
    return mirror("ash", "elm", "oak")


@pytest.fixture
def report_of(undrawn, brief_training, monkeypatch):
    """Matchups get their usual matches in a short report."""
    monkeypatch.setattr(sections, "MATCHUPS_SHARE", 1)
    monkeypatch.setattr(sections, "MATCHUPS_SECONDS", 500)
    return lambda design, **options: bf.report(design, 200, **options)


def test_a_planted_archetype_is_found_in_a_mirror_match_that_looks_even(fair, report_of):
    report = report_of(fair.tweak({"archetypes.elm.attack": 8, "archetypes.elm.health": 14}))
    findings = report.tables["Findings"]
    (found,) = findings[findings["finding"].str.contains("archetype")].to_dict("records")
    assert found["finding"].startswith("The elm archetype is overpowered: ")
    assert "try lowering its health (14) or attack (8), the highest of any." in found["finding"]
    assert found["second_bot"] == "agrees"
    closest = min(report.tables["Matchups"].loc["elm", "value":"high"].itertuples(index=False))
    assert f"scores {estimate_text('win_share', *closest)} or more" in found["finding"]
    assert "Neither team is clearly favoured" in report.html
    assert "No archetype clearly" not in report.html


def test_a_fair_catalog_raises_no_alarm(fair, report_of):
    report = report_of(fair)
    assert not report.tables["Findings"]["finding"].str.contains("archetype").any()
    assert "No archetype clearly beats all the others." in report.html
    table = report.tables["Matchups"]
    assert len(table) == 6
    assert (table["low"] < 0.5).all()


def test_nor_with_few_matches_and_other_luck(fair):
    study = Substitutions(fair)
    asked = [*substitution_questions(study, 12)]
    assert len(asked) == 6
    for seed in range(5):
        assert answers([asked], StudyRunner(seed, "random", progress=False)) == [[]]


def test_a_weak_archetype_is_outclassed_and_makes_no_other_overpowered(fair):
    (text,) = found_in(fair.tweak({"archetypes.oak.health": 1, "archetypes.oak.attack": 1}))
    assert text.startswith("The oak archetype is outclassed")
    assert "try raising its health (1) or attack (1)" in text


def test_strength_from_a_designers_own_rule_is_found(fair):
    rule = "damage = 20 if unit.archetype == 'oak' else 2"
    (text,) = found_in(fair.tweak({"combat": {"strike": rule}}))
    assert text.startswith("The oak archetype is overpowered")
    assert text.endswith("try weakening its stats or what it carries.")


def test_many_archetypes_cost_a_bounded_number_of_designs(monkeypatch):
    monkeypatch.setattr(substitutions, "MOST_ARCHETYPES", 4)
    monkeypatch.setattr(substitutions, "USUAL_DESIGNS", 8)
    crowded = mirror(*"abcde").tweak({"units.b0.archetype": "e"})
    study = Substitutions(crowded)
    assert study.names == [*"bcde"]  # the commonest, and none that is only in the catalog
    assert sum(map(len, study.designs.values())) == 2 * 6


def test_a_unit_that_a_goal_names_keeps_its_place_and_is_not_compared(fair):
    study = Substitutions(
        fair.tweak(
            {"teams.red.goals": [{"defeat": ["b0"]}], "teams.blue.goals": [{"defeat": ["r0"]}]}
        )
    )
    assert (study.names, study.places) == (["elm", "oak"], 2)
    for design in study.designs["elm", "oak"]:
        assert [u.archetype for _, u in design.placements() if u.id == "b0"] == ["ash"]


def test_where_they_make_no_sense_there_are_none(fair, report_of):
    assert not Substitutions(bf.load("ogre-den")).pairs
    assert not Substitutions(mirror("ash")).pairs
    by_id = fair.tweak({"combat": {"strike": "damage = 9 if unit.id == 'r1' else 2"}})
    assert not Substitutions(by_id).pairs
    assert "Matchups" not in report_of(fair, bots={"red": "random"}).html


def test_runs_that_share_their_luck_count_as_one():
    rng = np.random.default_rng(1)
    apart = [pd.Series(rng.random(400) < 0.6) for _ in range(4)]
    alone = pooled_score(apart[:1])
    assert pooled_score(apart[:1] * 4) == pytest.approx(alone)
    assert pooled_score(apart).reach == pytest.approx(alone.reach / 2, rel=0.1)
