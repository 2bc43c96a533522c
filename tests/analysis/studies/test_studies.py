import math

import pytest
from matplotlib.axes import Axes

import battleforge as bf
from tests.cards.support import card, encounter
from tests.support import MARKUP


def test_the_tables_of_an_encounter_agree_with_its_replays(jaw_worm):
    results = bf.simulate(jaw_worm, 40)
    totals = results.cards.groupby("match")[["damage_dealt", "energy_spent"]].sum()
    assert (totals.to_numpy() == results.matches[totals.columns].to_numpy()).all()
    fight, cards = results.replay(7), results.cards.query("match == 7")
    assert results.matches["health_left"][7] == fight.hero.health
    plays = [list(map(str, fight.history)).count(f"play {each}") for each in cards["card"]]
    assert list(cards["plays"]) == plays
    assert (results.units, results.raids) == (None, None)


def test_damage_per_energy_counts_health_really_taken():
    cards = {"a": card("hit 3", 2), "b": card("hit 1"), "c": card("", 9)}
    results = bf.simulate(encounter(cards, foe__health=8), 5)
    use = bf.studies.card_use(results)
    assert use.loc["a"].to_dict() == {
        "plays": 2,
        "damage_dealt": 6,
        "value": 1.5,
        "low": 1.5,
        "high": 1.5,
    }
    assert use["value"].isna().to_dict() == {"a": False, "b": True, "c": True}
    assert results.summary()["value"]["damage_per_energy"] == 2


def test_deck_changes_find_a_dead_card_and_a_strong_one(jaw_worm):
    changes = {"cards.dud": card("", 9), "heroes.ironclad.deck.dud": 1, "cards.nuke": card("hit 9")}
    design = jaw_worm.tweak(changes | {"max_rounds": 2})
    table = bf.studies.deck_changes(design, 600).query("metric == 'win_share.hero'")
    rows = table.set_index(["card", "copies"])
    assert ("nuke", -1) not in rows.index
    assert rows["change"].idxmax() == ("nuke", 1)
    assert rows["change_high"]["dud", 1] < 0 < rows["change_low"]["dud", -1]
    exact = design.tweak({"heroes.ironclad.deck.dud": 0}).solve().win_probability
    truth = exact - design.solve().win_probability
    assert rows["change_low"]["dud", -1] < truth < rows["change_high"]["dud", -1]


def test_the_last_card_is_not_removed():
    assert set(bf.studies.deck_changes(encounter({"a": "hit 9"}), 2)["copies"]) == {1}


def test_bot_gaps(jaw_worm):
    gaps = bf.studies.bot_gaps(jaw_worm.tweak({"max_rounds": 3}).solve(), 60)
    assert list(gaps.index) == ["random v2", "greedy v2", "search v2", "best play"]
    assert gaps["gap"]["random v2"] > 0.7 > 0.1 > abs(gaps["gap"]["search v2"])
    assert gaps["value"]["best play"] == pytest.approx(0.941676, abs=1e-6)


def test_the_table_of_raids_agrees_with_the_replays(dungeon):
    results = bf.simulate(dungeon.tweak({"party.increment": 9}), 30)
    raids, game = results.raids, results.replay(3)
    assert list(
        raids.query("match == 3")[list(game.raids[0]._fields)].itertuples(index=False)
    ) == list(game.raids)
    curves = bf.studies.by_cycle(results)["value"]
    summary = results.summary()["value"]
    assert curves.xs("defense_rate", level="metric").sum() == pytest.approx(
        summary["raids_repelled"]
    )
    assert (curves[10, "defense_rate"], curves[10, "gold"]) == (
        summary["win_share.dungeon"],
        summary["gold"],
    )


def test_the_cycle_at_which_a_dungeon_is_outgrown(dungeon):
    fixed = dungeon.tweak({"party.base_strength": 0, "party.increment": 1, "party.spread": 0})
    idle = {"n": 10, "bots": lambda game, rng: "start"}
    assert tuple(bf.studies.outgrown_at(fixed, **idle).iloc[0]) == (13, 13, 13, 20)
    never = bf.studies.outgrown_at(fixed.tweak({"party.increment": 0}), **idle).iloc[0]
    assert (math.isnan(never["value"]), never["cycles"]) == (True, 80)


def test_defense_per_gold(dungeon):
    bf.raid.register_trap("pit", cost=50, defense=lambda party, room: party.cycle)
    table = bf.studies.defense_per_gold(
        dungeon.tweak({"registered": ["pit"], "rooms.hall.cost": 0})
    )
    rates = table.set_index("entry")["per_100_gold"].round(2)
    assert rates.head(3).to_dict() == {"hall": math.inf, "pit": 11, "goblin": 3.33}
    assert rates["strongbox"] == 0
    assert "free" in [text.get_text() for text in bf.plots.defense_per_gold(table).texts]


@pytest.mark.parametrize("n", [1, 12])
def test_each_table_has_its_plot(dungeon, n):
    design = encounter({MARKUP: card("hit 9", 1), "free": "block 1"}, "hit 9", max_rounds=4)
    fights, raids = bf.simulate(design, n), bf.studies.by_cycle(bf.simulate(dungeon, n))
    for ax in (
        bf.plots.health_left(fights.matches),
        bf.plots.card_use(bf.studies.card_use(fights)),
        bf.plots.deck_changes(bf.studies.deck_changes(design, n), "health_left"),
        bf.plots.bot_gaps(bf.studies.bot_gaps(design.solve(), n, bots="greedy")),
        bf.plots.by_cycle(raids),
        bf.plots.by_cycle(raids, "gold"),
    ):
        assert isinstance(ax, Axes)
        assert ax.has_data()
        ax.figure.canvas.draw()


def test_the_wrong_thing_is_refused_with_the_right_call(jaw_worm, dungeon):
    for call, advice in (
        (lambda: bf.studies.by_cycle(dungeon), r"by_cycle\(bf.simulate"),
        (lambda: bf.studies.by_cycle(bf.simulate(jaw_worm, 1)), "no table of raids. Its game"),
        (lambda: bf.studies.card_use(bf.simulate(jaw_worm, 1, units=False)), "without units=False"),
        (lambda: bf.studies.bot_gaps(jaw_worm), r"\.solve\(\)"),
        (lambda: bf.studies.deck_changes(dungeon), "jaw-worm"),
        (lambda: bf.plots.health_left(bf.simulate(dungeon, 1).matches), "of an encounter"),
    ):
        with pytest.raises(bf.BattleForgeError, match=advice):
            call()
