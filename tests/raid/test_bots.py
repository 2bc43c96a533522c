from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import battleforge as bf
from battleforge.core.frozen import FrozenDict
from battleforge.raid.bots.built_in import BOTS
from battleforge.raid.bots.campaign import after_each_raid
from battleforge.raid.bots.trained import RISK, SAVING, Builder, traits_of


def bought(design):
    history = bf.simulate(design, 1).replay(0).history
    return [action.piece for action in history if hasattr(action, "piece")]


def test_greedy_outlasts_random(dungeon):
    greedy, random = (bf.simulate(dungeon, 30, bots=bot).summary() for bot in ("greedy", "random"))
    assert greedy["low"]["raids_repelled"] > 9 > 2 > random["high"]["raids_repelled"]


def test_search_holds_what_greedy_holds_and_does_better_where_greedy_fails(dungeon):
    def repelled(design, bot):
        return bf.simulate(design, 12, bots=bot).summary()["value"]["raids_repelled"]

    hard = dungeon.tweak({"fittings.strongbox.reward": 90, "party.increment": 9})
    assert repelled(dungeon, "search") == repelled(dungeon, "greedy") == 10
    assert repelled(hard, "search") > repelled(hard, "greedy") + 0.5


def test_search_cannot_see_the_parties_to_come(dungeon):
    game = dungeon.tweak({"party.increment": 9}).start()
    assert len({BOTS["search"].plan(game._reseeded(seed), Random(1)) for seed in range(4)}) == 1


def test_greedy_works_from_the_numbers(dungeon):
    assert bought(dungeon)[0] == "goblin"
    assert bought(dungeon.tweak({"fittings.banner.defense": 9}))[0] == "banner"
    assert "strongbox" in bought(dungeon)
    assert "strongbox" not in bought(dungeon.tweak({"fittings.strongbox.reward": 5}))
    bf.raid.register_trap("pit", cost=50, defense=lambda party, room: party.adventurers)
    assert bought(dungeon.tweak({"registered": ["pit"]}))[0] == "pit"


def test_greedy_knows_that_later_rooms_meet_a_weaker_party(dungeon):
    bf.raid.register_trap("gas", cost=150, defense=lambda party, room: party.adventurers // 2)
    results = bf.simulate(dungeon.tweak({"registered": ["gas"]}), 20)
    assert "gas" in bought(results.design)
    assert results.summary()["value"]["raids_repelled"] > 9.5


def test_with_gold_to_spare_greedy_ends_with_the_strongest_dungeon(dungeon):
    design = dungeon.tweak({"economy.base_reward": 5_000, "cycles": 17})
    path = bf.simulate(design, 1).replay(0).path
    assert path[1:-1] == (("guardroom", "troll", "spikes", "banner"),) * 6


def test_a_bot_that_never_starts_gets_a_hundred_actions(dungeon):
    def fidget(game, rng):
        return "remove 1 fitting" if game.path[1].fitting else "fit banner 1"

    design = dungeon.tweak({"fittings.banner.cost": 0, "cycles": 2})
    kinds = [action.kind for action in bf.simulate(design, 1, bots=fidget).replay(0).history]
    assert [at for at, kind in enumerate(kinds) if kind == "start"] == [100, 203]


def test_a_designers_bot_cannot_learn_the_party_by_trying(dungeon):
    foreseen = []

    def peeker(game, rng):
        foreseen.append(game.apply("start").party.strength)
        return "start"

    assert (bf.simulate(dungeon, 20, bots=peeker).raids["strength"] == foreseen).mean() < 0.3


def test_only_the_dungeon_has_a_bot(dungeon):
    assert bf.simulate(dungeon, 1, bots={"dungeon": "random"}).bots == {"dungeon": "random v1"}
    with pytest.raises(bf.BattleForgeError, match="'party' for a bot to play"):
        bf.simulate(dungeon, 1, bots={"party": "random"})


ENTRIES = "rooms.hall", "monsters.goblin", "monsters.troll", "traps.spikes", "fittings.strongbox"
NUMBERS = {f"{entry}.cost": st.sampled_from([0, 1, 100, 900]) for entry in ENTRIES}
NUMBERS |= {f"{entry}.defense": st.integers(0, 5) for entry in ENTRIES}
NUMBERS |= {"economy.refund_fraction": st.sampled_from([0, 0.5, 1]), "max_rooms": st.integers(4, 9)}


@settings(max_examples=40)
@given(st.fixed_dictionaries(NUMBERS))
def test_the_bots_play_any_prices_legally_and_greedy_never_dithers(dungeon, numbers):
    design = dungeon.tweak(numbers | {"cycles": 3})
    assert (bf.simulate(design, 1, bots="random").raids["gold"] >= 0).all()
    for bot in ("greedy", "search"):
        assert bf.simulate(design, 1, bots=bot).matches["actions"][0] < 100


def campaign(design, plan, seed=0):
    rng = Random(seed)
    *_, last = after_each_raid(design.start(seed=seed), lambda game: plan(game, rng))
    return last


@settings(max_examples=25)
@given(st.fixed_dictionaries(NUMBERS), st.randoms(use_true_random=False))
def test_no_style_is_greedy_and_any_style_plays_legally_without_dithering(dungeon, numbers, rng):
    design = dungeon.tweak(numbers | {"cycles": 3})
    assert campaign(design, Builder(FrozenDict()).plan) == campaign(design, BOTS["greedy"].plan)
    style = FrozenDict({trait: rng.uniform(-3, 3) for trait in traits_of(design._ruleset)})
    for plan in (Builder(style).plan, BOTS["novice"].plan):
        assert len(campaign(design, plan).history) < 100


def test_a_style_can_save_and_can_favour_one_thing(dungeon):
    def played(style):
        rich = dungeon.tweak({"economy.starter_gold": 2_000, "cycles": 2})
        return campaign(rich, Builder(FrozenDict(style)).plan)

    usual, saver, keen = played({}), played({SAVING: 1}), played({("monster", "troll"): 3})
    assert saver.raids[0].gold > usual.raids[0].gold + 1_000
    assert (usual.history[0].piece, keen.history[0].piece) == ("goblin", "troll")


def test_trained_learns_what_greedy_misses_and_says_so(dungeon):
    design = dungeon.tweak({"party.increment": 8})
    training = bf.train(design, effort=0.2)
    novice, greedy, trained = (
        bf.simulate(design, 60, 1, bot).summary().loc["raids_repelled"]
        for bot in ("novice", "greedy", training)
    )
    assert 2 < novice["high"] < greedy["low"] < greedy["high"] + 0.5 < trained["low"]
    assert "favours Guardroom" in training.styles["words"].iloc[0]


def test_trained_and_novice_cannot_see_the_parties_to_come(dungeon):
    builder = Builder(FrozenDict({SAVING: 1, RISK: 1}))
    for plan in (builder.plan, BOTS["novice"].plan):
        assert len({plan(dungeon.start(seed=seed), Random(1)) for seed in range(8)}) == 1
