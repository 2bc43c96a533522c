"""How well the bots play, on fights where the right play is known."""

from itertools import pairwise
from statistics import mean

import numpy as np
import pytest
from hypothesis import given, settings

import battleforge as bf
from battleforge.analysis.training.arena import arena_for
from battleforge.cards.simulator.encoding.packing import notation
from battleforge.cards.simulator.players import VERSIONS, players_of
from battleforge.core.protocols import states
from tests.cards.exact.test_solver import ODDS, hero_wins
from tests.cards.rules.test_own_rules import design, does, on, script
from tests.cards.support import KILN, KILN_RUN, encounter, small_encounters

BOTS = ("random", "greedy", "search")
JAB = {"cost": 1, "effects": [does("hit", 3)]}


def summary(made, n, bot="greedy"):
    return bf.simulate(made, n, 1, bot, units=False).summary()["value"]


def test_greedy_is_near_perfect_on_the_jaw_worm(jaw_worm):
    _, low, high = hero_wins(jaw_worm.tweak({"max_rounds": 3}), 2_000, "greedy")
    assert low < ODDS[1][1] < high


def test_each_bot_beats_the_one_below():
    design = bf.load("sand-wraith")
    random, greedy, search = (
        hero_wins(design, n, bot) for bot, n in zip(BOTS, (300, 300, 50), strict=True)
    )
    assert random["high"] < greedy["low"] < greedy["high"] < search["low"]


@pytest.mark.parametrize("bot", VERSIONS)
def test_no_bot_sees_the_draws_to_come(bot):
    """With the same hand and the same luck of its own, it begins alike whatever the seed hides."""
    gamble = {"cost": 1, "innate": True, "effects": [does("draw", 1), does("hit", "d2")]}
    cards = {"gamble": gamble, "jab": JAB | {"innate": True}, "win": [does("hit", 30)], "dud": []}
    made = design(cards, [does("hit", 20)], rules__hand_size=2, heroes__ironclad__energy=1)
    players, seeds = players_of(made), range(12)
    firsts = set()
    for seed in seeds:
        batch = players.simulator.batch(np.array([seed]))._replace(trace=np.zeros(1, np.int64))
        batch.bot_seeds[:] = 5
        players.simulator.play(players.player(bot, 20 * (bot in ("search", "expert"))), batch)
        firsts.add(notation(int(batch.trace[0]), players.simulator.encoding.card_ids))
    assert len({made.start(seed=seed).apply("play gamble").hand for seed in seeds}) == 2
    assert len(firsts) == 1


def test_a_designers_bot_cannot_learn_the_next_hand_by_trying(jaw_worm):
    foreseen = []

    def peeker(fight, rng):
        foreseen.append(fight.apply("end").hand)
        return "end"

    design = jaw_worm.tweak({"rules.hand_size": 3, "max_rounds": 2})
    results = bf.simulate(design, 200, bots=peeker)
    dealt = [design.start(seed=int(seed)).apply("end").hand for seed in results.matches["seed"]]
    assert mean(a == b for a, b in zip(foreseen[::2], dealt, strict=True)) < 0.6


@settings(max_examples=25)
@given(small_encounters())
def test_the_bots_play_any_encounter_legally_and_never_beat_best_play(design):
    is_winnable = design.solve().win_probability > 0
    for bot in BOTS:
        assert hero_wins(design, 3, bot)["value"] <= is_winnable


def test_greedy_copes_with_a_huge_hand():
    cards = {f"c{n}": f"hit 1, block {n}" for n in range(30)}
    fight = bf.simulate(encounter(cards, "hit 1", rules__hand_size=30), 1).replay(0)
    assert (fight.winner, fight.round) == ("hero", 1)


@pytest.mark.parametrize(("effect", "is_played"), [("damage", True), ("heal", False)])
def test_greedy_plays_an_invented_status_by_what_it_does(effect, is_played):
    brand = {"cost": 1, "exhaust": True, "effects": [does("status", 4, stat="mark")]}
    rot = on("turn_start", does(effect, "unit.mark", affects="self"))
    made = design({"brand": brand, "jab": JAB}, [does("hit", 2)], triggers={"rot": rot})
    made = made.tweak({"heroes.ironclad.energy": 1})
    assert (str(bf.simulate(made, 1).replay(0).history[0]) == "play brand") == is_played


def test_greedy_finds_a_combination_within_a_turn():
    cards = {"a_ram": [does("hit", "unit.block")], "b_twice": [script("unit.block *= 2")]}
    made = design(cards | {"c_wall": [does("block", 15)]}, [does("hit", 1)])
    assert summary(made, 5)["rounds"] == 1


@pytest.mark.parametrize("bot", ["greedy", "search"])
def test_a_bot_saves_health_in_a_fight_that_it_cannot_lose(bot):
    cards = {"jab": JAB, "guard": {"cost": 1, "effects": [does("block", 9)]}}
    made = design(cards, [does("hit", 3)], deck={"jab": 3, "guard": 1}, enemies__e__health=24)
    assert summary(made, 3, bot)["health_left"] == 30


def test_each_band_does_better_than_the_one_below():
    training = bf.train(KILN, effort=0.2)
    bands = (("novice", 400), ("greedy", 400), (training, 400), (training.expert(), 100))
    left = [summary(KILN, n, bot)["health_left"] for bot, n in bands]
    assert left == sorted(left)


def test_expert_is_near_best_play_where_greedy_is_far_off(usual_practice):
    made = bf.load("sand-wraith").tweak({"max_rounds": 5, "enemies.sand_wraith.health": 16})
    best, expert = made.solve().win_probability, bf.train(made, effort=0.05).expert(30)
    assert hero_wins(made, 500, "greedy")["high"] < best - 0.1
    with usual_practice():
        assert hero_wins(made, 1_000, expert)["high"] > best - 0.03


def test_greedy_takes_the_better_card_and_rests_when_hurt():
    cards = {
        "ram": [does("hit", 60, affects="enemies")],
        "drill": [does("lose_hp", 9, affects="self")],
    }
    changes = {f"cards.{key}.effects": effects for key, effects in cards.items()}
    run = KILN_RUN.tweak(changes | {"rewards": {"ram": 1, "drill": 9, "cinder": 9}})
    floors = bf.simulate(run, 60)._detail("floors")
    assert {*floors["card"][floors["floor"] == 1]} == {"ram"}
    rests = bf.simulate(KILN_RUN, 60)._detail("floors").query("kind == 'rest'")
    assert (rests["card"].isna() == (rests["health_before"] < 0.7 * 70)).all()
    assert 0 < rests["card"].isna().mean() < 1


def test_trained_takes_a_card_for_what_the_deck_already_holds():
    pair = {"ram": [does("hit", "25 * any(c == 'drill' for c in deck)")], "drill": []}
    changes = {f"cards.{key}.effects": effects for key, effects in pair.items()}
    run = KILN_RUN.tweak(changes | {"rewards": {"ram": 1, "drill": 1, "sparks": 1}})
    players = players_of(run)
    ram, drill, sparks = map(players.simulator.encoding.card_ids.index, run.rewards)
    pairs = players.player("trained").knows.pairs
    assert pairs[ram, drill] > 2 * abs(pairs[ram, sparks])
    assert not players.player("greedy").knows.pairs.any()


@pytest.mark.parametrize(
    ("changes", "column", "limit"),
    [
        ({"cards": [does("block", 1), does("hit", 1), does("draw", 1)]}, "most_plays", 100),
        ({"enemy": [does("add_card", 400, card="a", to="discard")]}, "most_cards", 1_000),
    ],
)
@pytest.mark.parametrize("bot", ["greedy", "search:20"])
def test_what_could_go_on_for_ever_ends_at_its_limit(changes, column, limit, bot):
    made = design({"a": changes.get("cards", [])}, changes.get("enemy", ()), deck={"a": 2})
    made = made.tweak({"max_rounds": 4, "enemies.e.health": 9_000})
    assert bf.simulate(made, 1, bots=bot).matches[column].tolist() == [limit]


def test_a_loop_of_triggers_ends_on_the_simulator_too():
    triggers = {f"t{n}": on("block", does("block", 1)) for n in range(1_001)}
    made = design({"a": []}, [does("block", 1)], triggers=triggers, rules__enemy_block_cap=9_999)
    results = bf.simulate(made, 1, bots="random")
    assert results.matches["reason"][0] == results.replay(0).reason == "trigger_limit"


def test_threads_and_the_length_of_a_run_change_nothing():
    long, short = (bf.simulate(KILN_RUN, n, threads=threads) for n, threads in ((90, 2), (30, 1)))
    assert long.matches[:30].equals(short.matches)


def test_an_endless_combination_gets_a_shorter_training_and_no_more_search():
    cards = {f"c{n}": [does("block", n), does("draw", 1)] for n in range(1, 5)}
    made = design(cards, [does("hit", 1)], max_rounds=3, rules__hero_block_cap=9_999)
    players, work = players_of(made), []
    for budget in (0, 150):
        batch = players.simulator.batch(np.arange(1))
        players.simulator.play(players.player("search", budget), batch)
        work += batch.results["work"].tolist()
    assert batch.results["most_plays"] == 100
    assert work[1] < 150 * work[0]
    assert arena_for(made).share_of_matches < arena_for(KILN).share_of_matches / 4


def test_greedy_keeps_a_card_that_exhausts_until_it_does_something():
    twice = {"exhaust": True, "effects": [script("unit.strength *= 2", affects="self")]}
    cards = {"twice": twice, "jab": JAB, "grow": [does("strength", 1)]}
    made = design(
        cards, [does("hit", 3)], deck={"twice": 1, "jab": 4, "grow": 2}, rules__hand_size=3
    )
    results = bf.simulate(made, 15)
    before = (each for at in range(15) for each in pairwise(states(results.replay(at))))
    strengths = [was.hero.strength for was, now in before if str(now.history[-1]) == "play twice"]
    assert min(strengths) > 0
