import _thread
import random
import signal
import threading

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import battleforge as bf
from battleforge.analysis.running import progress, scheduler
from battleforge.analysis.tactics.engines import CompiledEngine
from tests.support import MARKUP, plain_bot


@pytest.fixture(scope="module")
def results(clearing):
    return bf.simulate(clearing, n=600, seed=1, threads=2)


def test_threads_change_nothing(clearing, results):
    alone = bf.simulate(clearing, n=600, seed=1, threads=1)
    assert_frame_equal(alone.matches, results.matches)
    assert_frame_equal(alone.units, results.units)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_short_run_is_shared_among_the_threads_asked_for(clearing, monkeypatch, threads):
    play, together, sizes = CompiledEngine.play, threading.Barrier(threads, timeout=30), {}

    def noting(self, matches, stop):
        if threading.get_ident() not in sizes:
            together.wait()
        sizes.setdefault(threading.get_ident(), []).append(len(matches))
        play(self, matches, stop)

    monkeypatch.setattr(CompiledEngine, "play", noting)
    bf.simulate(clearing, 7, threads=threads)
    assert len(sizes) == threads
    assert sum(map(sum, sizes.values())) == 7


def test_a_longer_run_begins_with_the_shorter_and_another_seed_differs(clearing, results):
    assert_frame_equal(bf.simulate(clearing, n=77, seed=1).matches, results.matches[:77])
    assert (
        not bf.simulate(clearing, n=77, seed=2)
        .matches["actions"]
        .equals(results.matches["actions"][:77])
    )


@pytest.mark.parametrize("bots", ["greedy", "random", plain_bot])
def test_renaming_the_teams_changes_no_result(ford, bots):
    names = {"wardens": "aardvarks", "raiders": "zebras"}
    renamed = ford.tweak(
        {"teams": {names[n]: team for n, team in ford.teams.items()}, "targets": {}}
    )
    expected = bf.simulate(ford, 20, 3, bots).matches
    for column in ("first", "winner"):
        expected[column] = expected[column].cat.rename_categories(names)
    assert_frame_equal(bf.simulate(renamed, 20, 3, bots).matches, expected)


def test_the_teams_take_turns_to_begin_unless_the_scenario_fixes_it(clearing, results):
    assert list(results.matches["first"][:4]) == ["red", "blue", "red", "blue"]
    fixed = bf.simulate(clearing.tweak({"first": "blue"}), 6)
    assert (
        set(fixed.matches["first"])
        == set(fixed.summary(by="first").index.unique("first"))
        == {"blue"}
    )


def assert_replays(results, index):
    match, row = results.replay(index), results.matches.loc[index]
    assert match.is_over
    assert (match.seed, match.first, match.reason) == (row.seed, row["first"], row.reason)
    assert (match.round, len(match.history)) == (row.rounds, row.actions)
    assert match.winner == (None if pd.isna(row.winner) else row.winner)
    expected = [
        [
            index,
            u.id,
            u.team,
            u.archetype,
            u.damage_dealt,
            u.damage_taken,
            u.healing,
            u.kills,
            u.is_alive,
        ]
        for u in match.units
    ]
    assert results.units[results.units["match"] == index].to_numpy().tolist() == expected


def test_any_match_replays_on_the_python_rules(results):
    undecided = results.matches.index[results.matches["winner"].isna()][0]
    for index in (0, 1, 299, 599, undecided):
        assert_replays(results, index)


def test_a_function_faces_a_built_in_bot_and_replays_even_if_it_ignores_its_rng(ford):
    unseeded = random.Random(0)

    def whimsical(match, rng):
        assert match.active_team == "raiders"
        assert isinstance(rng, random.Random)
        return str(unseeded.choice(match.legal_actions()))

    results = bf.simulate(ford, 6, bots={"raiders": whimsical})
    assert results.bots == {"wardens": "greedy v3", "raiders": "whimsical"}
    for index in range(6):
        assert_replays(results, index)


def test_an_illegal_action_is_an_error_and_not_a_loss(ford):
    with pytest.raises(
        bf.IllegalActionError, match=r"(?s)<lambda>, playing wardens.*out of range.*match 0"
    ):
        bf.simulate(ford, 2, bots=lambda match, rng: "attack w1 r1")


def test_the_summary_counts_every_match(results):
    summary, matches = results.summary(), results.matches
    decided = matches.dropna()
    assert list(summary) == ["value", "low", "high"]
    assert summary["value"].to_dict() == pytest.approx(
        {
            "win_share.red": (matches["winner"] == "red").sum() / 600,
            "win_share.blue": (matches["winner"] == "blue").sum() / 600,
            "undecided": (matches["reason"] == "round_limit").sum() / 600,
            "rounds": matches["rounds"].mean(),
            "first_mover_share": (decided["winner"] == decided["first"]).mean(),
        }
    )
    assert ((summary["low"] < summary["value"]) & (summary["value"] < summary["high"])).all()
    blue_first = matches[matches["first"] == "blue"]
    by_first = results.summary(by="first")["value"]
    assert by_first["blue", "win_share.red"] == (blue_first["winner"] == "red").mean()


def test_with_nothing_decided_the_first_mover_share_is_missing(clearing):
    results = bf.simulate(clearing.tweak({"max_rounds": 1}), 10)
    assert results.summary().loc["first_mover_share"].isna().all()
    assert "none decided" in repr(results)


def test_the_unit_table_is_lean_adds_up_and_can_be_left_out(clearing, results):
    assert results.units.memory_usage(deep=True).sum() / len(results.units) < 22
    totals = results.units.groupby("match")[
        ["damage_dealt", "damage_taken", "kills", "survived"]
    ].sum()
    assert totals["damage_dealt"].equals(totals["damage_taken"])
    assert (totals["kills"] + totals["survived"] == 8).all()
    striker = results.units[results.units["unit"] == "r2"]
    assert (
        results.unit_summary()["value"]["red", "r2", "striker", "kills"] == striker["kills"].mean()
    )
    lean = bf.simulate(clearing, 600, 1, units=False)
    assert lean.units is None
    assert_frame_equal(lean.matches, results.matches)


def test_results_show_the_bot_and_each_starter_with_text_escaped(clearing):
    results = bf.simulate(clearing.tweak({"name": MARKUP}), 10)
    for text in (repr(results), results._repr_html_()):
        assert all(words in text for words in ("(tweaked)", "greedy v3", "red first", "blue first"))
    assert "<img" not in results._repr_html_()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n": 0}, "n must be from 1"),
        ({"n": 2.5}, "n must be a whole number"),
        ({"n": 50_000_000}, "units=False"),
        ({"seed": -1}, "seed must be from 0"),
        ({"threads": 0}, "threads must be from 1"),
        ({"bots": "gredy"}, "Did you mean 'greedy'"),
        ({"bots": ["greedy"]}, "no bot"),
        ({"bots": {"rde": "greedy"}}, "Did you mean 'red'"),
        ({"bots": lambda match: "end"}, r"two arguments, \(match, rng\)"),
        ({"design": "ford"}, "takes a design"),
    ],
)
def test_bad_arguments(clearing, options, message):
    with pytest.raises(bf.BattleForgeError, match=message):
        bf.simulate(**{"design": clearing, **options})


def test_an_interrupt_reaches_the_simulator(clearing, monkeypatch):
    play, flags = CompiledEngine.play, []

    def interrupting(self, matches, stop):
        flags.append(stop)
        if matches.start == 0:
            _thread.interrupt_main()
        play(self, matches, stop)

    monkeypatch.setattr(CompiledEngine, "play", interrupting)
    with pytest.raises(KeyboardInterrupt):
        bf.simulate(clearing, 1_000_000, units=False)
    for thread in threading.enumerate():
        if thread.name.startswith("ThreadPool"):
            thread.join()
    assert flags[0][0]
    assert len(flags) < 100  # of 500 pieces or more


@pytest.mark.parametrize("bots", ["greedy", plain_bot])
def test_an_interrupt_never_cuts_into_waiting_or_showing_progress(clearing, monkeypatch, bots):
    begun, ended = [], []

    def interrupted(step):
        def whole(*arguments, **options):
            begun.append(step)
            if len(begun) == 1:
                signal.raise_signal(signal.SIGINT)
            ended.append(step)
            return step(*arguments, **options)

        return whole

    monkeypatch.setattr(progress, "QUIET_SECONDS", 1e-9)
    monkeypatch.setattr(scheduler, "wait_briefly", interrupted(scheduler.wait_briefly))
    monkeypatch.setattr(progress.tqdm, "display", interrupted(progress.tqdm.display))
    with pytest.raises(KeyboardInterrupt):
        bf.simulate(clearing, 100_000, bots=bots, units=False)
    assert begun == ended
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_long_run_shows_progress_unless_told_not_to(clearing, monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    bf.simulate(clearing, 50)
    assert "/50" in capsys.readouterr().err
    bf.simulate(clearing, 50, progress=False)
    assert capsys.readouterr().err == ""
