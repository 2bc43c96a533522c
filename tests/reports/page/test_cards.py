"""The reports of a run, and of an encounter with a designer's own rules."""

from html import unescape
from types import SimpleNamespace

import pandas as pd
import pytest

import battleforge as bf
from battleforge.analysis.cards import endless
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.reports.cards import run_pages, sections
from battleforge.reports.page import advice, context
from tests.analysis.cards.support import (
    KILN,
    KILN_RUN,
    card,
    copies,
    effect,
    fight,
    planted,
    run_of,
)

pytestmark = pytest.mark.usefixtures("undrawn", "few_trials")


def findings(report):
    return " | ".join(report.tables["Findings"]["finding"])


def test_a_runs_report_names_the_planted_cards_and_floor_and_agrees_with_itself(monkeypatch):
    monkeypatch.setattr(run_pages, "WORTH_SHARE", 1)
    monkeypatch.setattr(context, "STEPS_SHARE", 1)
    harm = f"d100 - 40 * {copies('great')} + 40 * {copies('curse')}"
    run = planted(harm, ["great", "curse", "dud"], health=41).tweak({"cards.great.name": "<b>Big"})
    report = bf.report(run, 150)
    told, tables, summary = findings(report), report.tables, report.results.summary()["value"]
    assert "<b>Big is stronger than every other card: a run that takes it gains" in told
    assert "Curse is better skipped" in told
    assert "Most lost runs end on floor 2, against boss: 100.0%" in told
    assert "<b>Big" not in report.html
    assert "Never worth taking: curse." in report.html
    floors = tables["Floor by floor"]
    assert floors["health"].iloc[-1] == pytest.approx(summary["health_left"])
    assert floors["ends"].sum() == pytest.approx(summary["win_share.enemy"])
    assert tables["Enemies"]["ends"].sum() == pytest.approx(summary["win_share.enemy"])
    worth = tables["What cards and relics are worth"].loc["<b>Big", "worth"]
    assert worth in tables["Findings"]["value"].tolist()
    assert "heroes.stoker.health" in tables["Which numbers matter"].index


def test_a_run_with_no_fight_has_a_report():
    report = bf.report(run_of(fight({"a": card()}), [{"rest": 10}], {}, []), 2)
    assert "The hero wins 100.0% of runs" in report.html


def test_an_encounters_report_sets_out_its_rules_and_says_why_it_is_not_solved():
    design = KILN.tweak({"tables.heat": {"mite": 1, "default": 2}})
    words = unescape(bf.report(design, 2).html)
    for wanted in (
        "cannot be solved exactly, since it has several enemies, triggers, relics,",
        design.combat.hit,
        "The table heat",
        "When you win a fight: heal 5 health.",
        "Deal 11 damage.",
        "no thin deck looped",
    ):
        assert wanted in words


SWING = card(effect("hit", 6), cost=1)


def test_a_deck_that_grows_without_end_is_the_first_finding():
    floods = {
        "enemies.ogre.actions.0.effects": [effect("add_card", 999, card="slime", to="exhaust")]
    }
    cards = {"swing": SWING, "slime": card(playable="false")}
    told = findings(bf.report(fight(cards, {"swing": 3}, max_rounds=2, **floods), 2))
    assert told.startswith(
        "The deck grows without end, by copies of slime, from ogre: only the limit of 1,000 cards "
        "in the deck stops it. 100.0% ("
    )


def test_a_loop_of_cards_or_of_triggers_is_told_with_its_cause_and_its_limit():
    cards = {
        "spark": card(effect("energy", 1), effect("draw", 1)),
        "wall": card(effect("block", 1, times=100)),
    }
    triggers = {
        "ping": {"on": "block", "effects": [effect("hit", 0, times=100)]},
        "echo": {"on": "hit", "effects": [effect("heal", 0)]},
    }
    design = fight(cards, {"spark": 2, "wall": 1}, triggers=triggers)
    runner = StudyRunner(0, lambda match, rng: "play wall")
    (sample,) = runner.play([design], 2, "")
    found = endless.search([(sample, runner)], 9).found
    told = " | ".join(sections.endless_finding(each).text for each in found)
    assert "endless combination, spark, again and again: each time round gains 1 energy" in told
    assert (
        "only the limit of 100 plays in a round stops it. It takes a deck of just 2 spark" in told
    )
    assert "through echo and ping, after playing wall: only the limit of 1,000 triggers" in told
    undecided = sections.undecided(sample).words(sample.estimate("undecided"))
    assert undecided.endswith("have no winner, and 100.0% end in a loop of triggers.")


def test_a_target_that_trained_players_overshoot_is_not_said_to_be_too_high_for_novices():
    run = KILN_RUN.tweak({"targets.win_share.hero": [0.2, 0.21]})
    wins = {"novice": 0, "greedy": 20, "trained": 90}
    by_band = {
        band: Sample(
            run,
            {"hero": band},
            pd.DataFrame(index=range(100)),
            {"win_share.hero": pd.Series(range(100)) < n},
        )
        for band, n in wins.items()
    }
    page = SimpleNamespace(sample=by_band["greedy"], by_band=by_band, judges=[*wins])
    finding = advice._unsearched(page, "win_share.hero", "trained")
    assert "novice" not in finding.scope.label
    assert "give those to bf.tune" in finding.advice
