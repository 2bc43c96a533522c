"""Endless combinations, trigger loops and growing decks, each planted."""

import pytest

import battleforge as bf
from battleforge.analysis.cards.thin_decks import ThinDecks
from battleforge.core.errors import UsageError
from tests.analysis.cards.support import KILN_RUN, card, effect, fight, run_of

SWING = card(effect("hit", 6), cost=1)
DIG = card(effect("hit", 3), effect("draw", 1), cost=1)
SPARK = card(effect("energy", 1), effect("draw", 1))


def offering(cards, relics=(), **changes):
    """The cards can be had in the run, but the bot has none of them for its one real fight."""
    encounter = fight({"swing": SWING, **cards}, {"swing": 8}, **changes)
    encounter = encounter.tweak({"enemies.ogre.actions.0.effects.0.value": 99})
    floors = [{"fight": "all", "relic": True}] * 2
    return run_of(encounter, floors, {"all": [["ogre"]]}, cards, relics)


def stalls(match, rng):
    return match.legal_actions()[0]


def test_a_loop_that_no_bot_has_met_is_shown_in_order_with_its_gains_and_a_match(tmp_path):
    table = bf.studies.endless(offering({"dig": DIG, "spark": SPARK}), 20)
    loops = dict(zip(table["cause"], table["gains"], strict=True))
    assert loops == {"dig, then spark": "3 damage", "spark, again and again": "1 energy"}
    assert (table["at_limit"] == 0).all()
    assert "100 plays in a round" in repr(table)
    number = [*loops].index("dig, then spark")
    assert table["where"][number] == "a deck of just dig and spark"
    match = table.replay(number)
    assert (match.played, match.round, match.enemy.health) == (100, 1, 10_000 - 150)
    assert bf.load(bf.save(match, tmp_path / "loop.json")).history == match.history
    assert len(bf.plots.endless(table).patches) == 2


KICK = card(effect("hit", 5), effect("draw", 1), effect("energy", 1, when="target.weak"), cost=1)
ENGINE = card(effect("status", 1, stat="fuel", affects="self"), cost=3, kind="power")
BURN = {
    "on": "play",
    "when": "unit.fuel and card.kind != 'power'",
    "effects": [effect("energy", 1)],
}
TOP = {"on": "play", "effects": [effect("draw", 1)]}
ECHO = card(effect("block", 2), effect("add_card", card="echo", to="hand"), exhaust=True)


@pytest.mark.parametrize(
    ("cards", "changes", "where"),
    [
        ({"kick": KICK, "trip": card(effect("weak", 2), cost=2)}, {}, "2 kick and trip"),
        (
            {"dig": DIG, "engine": ENGINE},
            {"stats.fighter.fuel": 0, "triggers.burn": BURN},
            "2 dig and engine",
        ),
        (
            {"jab": card(effect("hit", 1))},
            {"relics": ["top"], "relics.top": TOP},
            "jab, with the relic top",
        ),
        ({"echo": ECHO}, {}, "just echo"),
    ],
    ids=["a status", "a power played the turn before", "a relic", "a copy of itself"],
)
def test_the_rules_find_a_loop_that_needs(cards, changes, where):
    changes = dict(changes)
    table = bf.studies.endless(offering(cards, changes.pop("relics", ()), **changes), 30)
    assert table["where"][0].endswith(where)
    assert table["gains"][0] != "nothing"
    assert table.replay(0).played == 100


def test_among_a_hundred_cards_the_loop_is_among_the_first_decks_tried():
    cards = {f"draw{n}": card(effect("draw", 1 + n % 2), cost=1) for n in range(30)}
    cards |= {f"free{n}": card(effect("hit", n + 1)) for n in range(30)}
    cards |= {f"dear{n}": card(effect("hit", n + 1), cost=2) for n in range(38)}
    kits = ThinDecks(offering(cards | {"zap": card(effect("energy", 1))})).kits()
    assert len(kits) > 10_000
    assert {"zap", "draw1"} in [{*kit.deck} for kit in kits[:40]]


def test_what_only_nearly_loops_is_not_named():
    once = {**SPARK, "exhaust": True}
    dear = card(effect("draw", 1), effect("lose_hp", 1, affects="self"))
    table = bf.studies.endless(offering({"dig": DIG, "once": once, "dear": dear}), 40)
    assert table.empty
    assert "nothing endless was found" in repr(table)
    assert not bf.plots.endless(table).axison
    with pytest.raises(UsageError, match="no match to replay"):
        table.replay(0)
    assert bf.studies.endless(KILN_RUN, 10).empty


def test_a_single_fight_is_tried_only_with_the_copies_that_it_has():
    assert bf.studies.endless(fight({"spark": SPARK, "swing": SWING}), 10).empty


def test_a_loop_that_a_bot_meets_is_counted():
    design = fight({"wait": card(effect("draw", 1), effect("block", 1))}, {"wait": 2}, max_rounds=1)
    (row,) = bf.studies.endless(design, 3, bots=stalls).to_dict("records")
    assert (row["where"], row["gains"], row["at_limit"]) == ("match 0 of stalls", "1 Block", 1)


def test_a_loop_of_four_cards_is_found_from_a_bots_long_turn():
    def step(needs):
        moves = effect("script", script=f"unit.step = {(needs + 1) % 4}", affects="self")
        return card(moves, effect("hit", 3), effect("draw", 1), playable=f"unit.step == {needs}")

    design = fight({name: step(at) for at, name in enumerate("abcd")}, **{"stats.fighter.step": 0})
    table = bf.studies.endless(design, 2, bots=stalls)
    assert [*table["cause"]] == ["a, then b, then c, then d"]
    assert table["gains"][0] == "12 damage"


@pytest.mark.parametrize("start", ["play", "turn_end", "fight_start"])
def test_a_trigger_loop_names_its_triggers_and_has_its_reason_in_words(start):
    triggers = {
        "idle": {"on": "round_end", "effects": [effect("heal", 1)]},
        "wall": {"on": start, "effects": [effect("block", 1, times=100)]},
        "ping": {"on": "block", "effects": [effect("hit", 0, times=100)]},
        "echo": {"on": "hit", "effects": [effect("heal", 0)]},
    }
    run = run_of(
        fight({"swing": SWING}, triggers=triggers), [{"fight": "a"}], {"a": [["ogre"]]}, []
    )
    (row,) = bf.studies.endless(run, 2).to_dict("records")
    assert row["kind"] == "trigger loop"
    assert row["cause"].startswith("echo, ping and wall, after")
    assert (row["limit"], row["at_limit"]) == ("1,000 triggers in one action", 1)
    assert "limit on triggers" in bf.simulate(run, 2).reasons()["how"].iloc[0]


def test_a_growing_deck_names_the_card_and_who_makes_it():
    floods = {
        "enemies.ogre.actions.0.effects": [effect("add_card", 400, card="slime", to="discard")]
    }
    cards = {"swing": SWING, "slime": card(playable="false")}
    (row,) = bf.studies.endless(fight(cards, {"swing": 1}, max_rounds=4, **floods), 2).to_dict(
        "records"
    )
    assert (row["kind"], row["cause"]) == ("growing deck", "copies of slime, from ogre")


def test_a_loop_that_a_relic_would_break_is_found_without_it():
    purge = card(effect("move_card", **{"from": "hand", "to": "exhaust"}), effect("draw", 2))
    wheel = {"on": "play", "when": "played == 1", "effects": [effect("draw", 1)]}
    table = bf.studies.endless(offering({"purge": purge}, ["wheel"], **{"relics.wheel": wheel}), 30)
    assert [*table["where"]] == ["a deck of just 3 purge"]


def test_an_idle_loop_is_named_again_where_a_power_gives_it_a_use():
    sting = {"on": "play", "when": "unit.fuel", "effects": [effect("damage", 2, affects="enemies")]}
    changes = {"stats.fighter.fuel": 0, "triggers.sting": sting}
    run = offering({"wait": card(effect("draw", 1)), "engine": ENGINE}, **changes)
    table = bf.studies.endless(run, 30)
    assert [*table["gains"]] == ["2 damage", "nothing"]
    assert table["where"][0] == "a deck of just engine and 2 wait"
