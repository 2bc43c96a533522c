"""The report on a level speaks of difficulty, and any report states its battlefield."""

import re
from html import unescape
from types import SimpleNamespace

import pytest

import battleforge as bf
from battleforge.analysis.findings.findings import answers
from battleforge.analysis.statistics.intervals import Estimate
from battleforge.analysis.tactics.worth import _tests
from battleforge.reports.page.replay import _moments
from battleforge.reports.tactics.battlefield_sections import battlefield_sections
from battleforge.reports.tactics.provenance import catalog_text
from battleforge.tactics.text.story import eventful_log, told_log
from tests.support import FIXTURES, MARKUP, arena, unit

FAIRNESS = r"favour|[Bb]alance|fair map|mirror match|whoever begins wins"


@pytest.fixture(scope="module")
def level():
    """The enemy is listed first. It always loses, and always takes the page down with it."""
    ogre = unit("ogre", "striker", 0, 0, health=60, attack=9)
    party = [unit("page", "scout", 1, 0, health=1), unit("hero", "striker", 7, 7, health=900)]
    design = arena([ogre], party, archetypes__striker__health=[1, 9, 999])
    return design.tweak(
        {
            "archetypes.striker.attack": [1, 5, 9],
            "archetypes.scout.health": [1, 9, 99],
            "teams.red.behaviour": "rush",
            "first": "red",
            "targets.survival.page": [0.8, 1],
        }
    )


def text_of(report):
    page = re.sub(r"(?s)<(style|svg).*?</\1>", "", report.html)
    return " ".join(unescape(re.sub(r"<[^>]*>", "", page)).split())


def test_a_certain_win_does_not_hide_who_falls(level, monkeypatch):
    monkeypatch.setattr("battleforge.analysis.findings.remedies.LEAST_SECONDS", 0)
    report = bf.report(level, n=20, progress=False)
    text = text_of(report)
    assert "Difficulty report" in text
    assert "The casual player, team blue, wins 100.0% (83.9 to 100.0) of the matches." in text
    assert "Page survives 0.0% (0.0 to 16.1). For casual, trained and expert players, the" in text
    assert "the target is missed: survival of Page." in text
    assert "Team blue can win without Page: that unit falls in 100.0%" in text
    assert "The worst round for it is round 1, and the worst tile is 1,0." in text
    assert "Players win at least 8 in 10 at every level of skill." in text
    assert not re.search(FAIRNESS, text)
    assert report.tables["Who falls, when and where"].loc["page", "fell_in"] == 1


def test_a_bot_that_is_named_for_the_enemy_plays_it_throughout(level, undrawn):
    bots = {"red": "greedy", "blue": "greedy"}
    design = level.tweak({"targets": {}})
    report = bf.report(design, 2, bots=bots, baseline=design.tweak({"max_rounds": 40}))
    assert re.search(r"2 matches for each version, seed 0, greedy v\d+ on both", report.patch_notes)


def test_with_two_behaviours_there_is_no_word_of_skill(level, undrawn):
    both = level.tweak({"teams.blue.behaviour": "rush", "teams.blue.goals": [{"survive": 3}]})
    text = text_of(bf.report(both.tweak({"name": MARKUP}), n=8, progress=False))
    assert "Both teams play by their behaviour." in text
    assert "How matches end" in text
    assert not re.search("Skill|[Tt]rained|casual|Holds for|Only for", text)


def test_the_battlefield_is_stated_only_if_it_is_not_the_usual_one(clearing):
    assert battlefield_sections([clearing]) == []
    (section,) = battlefield_sections([bf.load(FIXTURES / "twin-fords.toml")])
    words, formulas, costs, goals, _ = section.blocks
    assert "hexes with flat tops" in words
    assert [name for name, *_ in formulas.formulas] == ["movement.cost", "movement.zone_of_control"]
    assert [*costs.rows.set_index(" ").loc["ironclad", ["ford", "river"]]] == [4, "never"]
    assert [*goals.rows["wins by"]] == ["defeating Warlord", "defeating Marshal"]


@pytest.mark.parametrize("name", ["relay", "ogre-den"])
def test_a_replay_has_no_step_that_only_ends_a_units_turn(name):
    match = bf.simulate(bf.load(FIXTURES / f"{name}.toml"), n=1).replay(0)
    moments = [*_moments(match, eventful_log(match))]
    idle = [entry for entry in told_log(match) if re.fullmatch(r"[^.]* ends its turn\.", entry)]
    told = [entry.replace("\n", " ") for entry in told_log(match) if entry not in idle]
    assert idle
    assert [words for _, words in moments] == ["The start.", *told]
    assert moments[-1][0] == match


def test_the_round_of_a_rare_fall_is_one_that_a_match_can_have():
    gate = bf.load(FIXTURES / "the-gate.toml").tweak({"max_rounds": 12})
    tables = [bf.simulate(gate, n=4, seed=seed).survival() for seed in range(4)]
    assert min(table["fell_in_low"].min() for table in tables) == 1
    assert max(table["fell_in_high"].max() for table in tables) == gate.max_rounds


def test_a_new_stat_is_told_in_plain_words(ford):
    fliers = ford.tweak({"stats.unit": {"flies": False}, "movement.cost": "2 - unit.flies"})
    assert catalog_text(fliers.catalog).endswith("catalog, with its own stats and movement.")


def test_an_ability_that_is_hardly_used_gets_no_other_finding(ford):
    def told(used):
        removal = SimpleNamespace(team="wardens", label="Rally", name="buff", kind="ability")
        removal.users, removal.variant = ["w1"], SimpleNamespace(design=ford)
        removal.used = lambda *_: Estimate(used, used, used)
        removal.worth, removal.possible_worth = lambda *_: Estimate(-0.3, -0.4, -0.2), None
        base = SimpleNamespace(design=ford, estimate=lambda _: Estimate(0.5))
        (found,) = answers(
            [[*_tests(removal, base, 1).values()]], SimpleNamespace(play=lambda *_: [])
        )
        return [each.question.words(each.found).partition(":")[0] for each in found]

    assert told(0.5) == ["Team wardens does better without Rally"]
    assert told(0.01) == ["Team wardens hardly uses Rally"]
