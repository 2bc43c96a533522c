"""Saved matches beside the bands."""

import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import battleforge as bf
from battleforge.analysis.playtests.likeness import JudgedTurn, could_be, played_like
from battleforge.analysis.statistics.intervals import Estimate, wilson
from battleforge.analysis.tactics.review.turning_points import _cause
from battleforge.core.protocols import Setup, states, with_setup
from tests.support import MARKUP, arena, played, skirmish, unit

BANDS = ["novice", "greedy", "trained", "expert"]


def duel(**changes):
    """Whoever steps next to the other loses, and whoever strikes first wins."""
    red, blue = ([unit(name, "striker", x, 0)] for name, x in (("r1", 0), ("b1", 1)))
    frail = {"archetypes__striker__health": 1, "archetypes__striker__abilities": []}
    return arena(red, blue, ["..."], **frail | {"max_rounds": 3} | changes)


@pytest.fixture
def small(folder):
    Path("playtests").mkdir()
    red = [unit("r1", "striker", 0, 0), unit("r2", "scout", 0, 2)]
    blue = [unit("b1", "striker", 5, 2), unit("b2", "scout", 5, 0)]
    return arena(red, blue, ["......"] * 3, max_rounds=8)


def keep(match, name, bots=None, **more):
    path = Path("playtests", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    bf.save(with_setup(match, Setup(bots=bots, **more)), path)


def study(design, n=20):
    return bf.studies.playtests(design, n=n, effort=0.01, progress=False)


def test_results_are_kept_apart_by_who_played_and_set_beside_the_bands(small):
    results = bf.simulate(small, 12, seed=5)
    for at in range(12):
        keep(
            results.replay(at),
            f"{at}.json",
            {} if at % 2 else {"blue": "random"},
            hints=int(at == 3),
        )
    table = study(small, 40)
    for players, rest, bots in (
        ("two people", 1, "greedy"),
        ("a person as red against random", 0, {"red": "greedy", "blue": "random"}),
    ):
        row = table.loc[players, "win_share.red"]
        wins = (results.matches["winner"][rest::2] == "red").sum()
        assert tuple(row[["playtests", "playtests_low", "playtests_high"]]) == wilson(wins, 6)
        # One team began all of these, and so it does for the bands.
        alike = bf.simulate(small, 40, bots=bots).matches[rest::2]
        assert row["greedy"] == (alike["winner"] == "red").mean()
        assert f"red won {wins} of 6, so its true share could be anywhere" in repr(table)
    assert [*table.matches.index[:6]] == [f"{at}.json" for at in range(0, 12, 2)]
    assert len(table.sides) == 3
    assert "So few matches say little" in repr(table)
    assert "Hints were used in 3.json" in repr(table)
    assert pickle.loads(pickle.dumps(table)).matches.equals(table.matches)


def test_every_file_is_counted_or_named(small):
    match = bf.simulate(small, 1).replay(0)
    other_end = states(match)[-2]
    while not other_end.is_over:
        other_end = other_end.apply("end")
    keep(match, "a-1.json", {})
    keep(match, "sam/a-1.json", {})
    keep(other_end, "a-2.json", {})
    keep(states(match)[2], "early.json", {})
    keep(bf.simulate(small, 1, 1).replay(0), "late.json", {}, seated_at=3)
    keep(bf.simulate(small.tweak({"max_rounds": 9}), 1, 2).replay(0), "old.json")
    keep(bf.simulate(bf.load("jaw-worm.toml"), 1).replay(0), "fight.json")
    relabelled = small.tweak({"name": "New", "notes": "x", "targets": {"rounds": [1, 3]}})
    keep(bf.simulate(relabelled, 1, 3).replay(0), "renamed.json", {"red": "mine()"})
    Path("playtests/cut.json").write_text(Path("playtests/a-1.json").read_text()[:99])
    Path("playtests/.DS_Store").write_text("")
    shutil.copy("ford.toml", "playtests")
    table = study(small)
    assert [*table.matches.index] == ["a-1.json", "renamed.json"]
    assert table.left_out["reason"].to_dict() == {
        "a-2.json": "second ending",
        "cut.json": "not a readable match",
        "early.json": "unfinished",
        "fight.json": "of another design",
        "ford.toml": "not a readable match",
        "late.json": "with a change of players",
        "old.json": "of another version",
        "sam/a-1.json": "duplicate",
    }
    assert all(name in repr(table) for name in table.left_out.index)
    assert "9 -> 8" in table.left_out.loc["old.json", "detail"]
    assert "No band can play in those seats" in repr(table)
    with pytest.raises(bf.BattleForgeError, match=r"early\.json was left out\. It stops after 2"):
        table.replay("early")
    with pytest.raises(bf.BattleForgeError, match=r"Did you mean 'renamed\.json'"):
        table.turning_points("renamd")
    with pytest.raises(bf.BattleForgeError, match=r"(?s)no finished match.*bf\.load\('playtests/"):
        study(small.tweak({"max_rounds": 5}))
    with pytest.raises(bf.BattleForgeError, match=r"no folder .*Did you mean 'playtests'"):
        bf.studies.playtests(small, "playtest")


def test_a_side_that_throws_away_every_win_is_worse_than_every_band(folder):
    design = duel()
    for seed in range(6):
        keep(played(design.start("red", seed), "end", "attack b1 r1"), f"{seed}.json", {})
    table = study(design)
    red, blue = (table.sides.loc["two people", team] for team in ("red", "blue"))
    assert (red["played_like"], red["given_away"], red["expert"]) == ("worse than every band", 1, 0)
    assert blue["given_away"] == 0
    assert {*table.matches["played_like.red"]} == {"cannot tell"}
    (point,) = table.turning_points("0").itertuples()
    assert (point.team, point.before, point.after, point.cause) == ("red", 1, 0, "choice")


def test_a_lucky_shot_is_put_down_to_the_dice(folder):
    red = [unit("r1", "scout", 0, 0, facing="E", weapons=["bow"])]
    blue = [unit("b1", "scout", 2, 0, facing="W")]
    still = {"archetypes__scout__speed": [0, 0], "archetypes__scout__health": 1}
    design = skirmish(red, blue, ["..."], max_rounds=1, archetypes__scout__abilities=[], **still)
    shot = next(each for each in design.start("red").legal_actions() if each.kind == "shoot")
    tries = (design.start("red", seed).apply(shot) for seed in range(99))
    keep(next(each for each in tries if each.is_over), "hit.json", {})
    (point,) = study(design).turning_points("hit").itertuples()
    assert (point.cause, point.after) == ("dice", 1)
    assert point.choice_low < 0 < point.choice_high
    assert "fell" in point.events


@pytest.mark.parametrize(
    ("after", "count", "answer"),
    [
        (0.4, 20, "greedy"),
        (0.5, 3, "greedy or trained"),
        (0.5, 200, "better than greedy, worse than trained"),
        (1, 20, "better than every band"),
        (1, 1, "cannot tell"),
        (1, 0, "cannot tell"),
    ],
)
def test_it_names_just_the_bands_that_luck_cannot_rule_out(after, count, answer):
    tries = {band: [0.2 * at + gap for gap in (-0.15, 0, 0.15)] for at, band in enumerate(BANDS, 1)}
    assert played_like([JudgedTurn("", "", 0.5, after, tries)] * count, BANDS) == answer


def test_a_band_that_blunders_now_and_then_is_seldom_ruled_out_as_itself():
    rng = np.random.default_rng(1)
    sides = np.where(rng.random((100, 12, 4)) < 0.1, 0, rng.uniform(0.8, 1, (100, 12, 4)))
    turns = ([JudgedTurn("", "", 1, own, {"a": rest}) for own, *rest in each] for each in sides)
    assert 90 <= sum(could_be(each, "a") for each in turns) < 100


def test_the_smaller_part_of_a_swing_is_never_named_as_its_only_cause():
    sure, larger = Estimate(0.1, 0.05, 0.15), Estimate(0.2, -0.1, 0.5)
    assert _cause(larger, sure, 0.3) == _cause(sure, larger, 0.3) == "cannot tell"
    assert _cause(sure, sure, 0.2) == "choice and dice"


def test_a_level_and_the_other_games(folder):
    level = duel(teams__blue__behaviour="hold")
    keep(played(level.start("red"), "attack r1 b1"), "level.json", {"blue": "behaviour"})
    keep(played(level.start("blue"), "attack b1 r1"), "enemy.json", {"red": "greedy"})
    assert [*study(level).sides.index] == [("a person as red against behaviour", "red")]
    for design in (
        bf.load("jaw-worm.toml").tweak({"enemies.jaw_worm.health": 6}),
        bf.load("starter-dungeon.toml").tweak({"cycles": 1}),
    ):
        keep(match := bf.simulate(design, 1).replay(0), f"{design.id}.json")
        table = study(design, 2)
        assert table.loc["one player"].loc[f"win_share.{match.winner}", "playtests"] == 1
        assert table.replay(design.id) == match
        assert bf.plots.playtests(table).has_data()


def test_the_plots_draw_the_tables_figures_with_any_name(folder):
    design = duel()
    design = design.tweak({"teams": {MARKUP: design.teams["red"], "blue": design.teams["blue"]}})
    keep(played(design.start(MARKUP), "end", "attack b1 r1"), "$a$.json", {})
    table = study(design)
    assert "<img" not in table._repr_html_() + table.turning_points("$a$")._repr_html_()
    ax = bf.plots.playtests(table)
    dots = [line.get_xdata()[0] for line in ax.lines if line.get_marker() == "o"]
    assert dots == [*table.iloc[0][["playtests", *BANDS]]]
    ax.figure.draw_without_rendering()
    ax = bf.plots.playtests(table, "$a$")
    assert [*next(each for each in ax.lines if each.get_marker() == ".").get_ydata()] == [1, 0, 0]
    ax.figure.draw_without_rendering()
