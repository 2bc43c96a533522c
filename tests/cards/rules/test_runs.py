from collections import Counter
from itertools import pairwise

import pytest

import battleforge as bf
from battleforge.cards.model.run import Gift
from tests.cards.support import KILN_RUN
from tests.support import played

# One blow wins any fight, and costs 11 health.
BLOW = [{"type": "lose_hp", "value": 11, "affects": "self"}]
BLOW += [{"type": "damage", "value": 999, "affects": "enemies"}]
QUICK = KILN_RUN.tweak(
    {"cards.swing.effects": BLOW, "heroes.stoker.deck": {"swing": 3}, "heroes.stoker.relics": []}
)
WIN = "play swing"


def floors(*written, **changes):
    changes = {key.replace("__", "."): value for key, value in changes.items()}
    return QUICK.tweak({"floors": [*written], **changes})


def legal(run):
    return [*map(str, run.legal_actions())]


EASY = {"fight": "easy"}


def test_a_win_offers_three_cards_and_the_last_floor_none():
    run = floors(EASY, EASY).start().apply(WIN)
    assert legal(run) == [*(f"take {card}" for card in run.offered), "skip"]
    assert len({*run.offered}) == 3
    taken = run.apply(f"take {run.offered[0]}")
    assert Counter(taken.fight.hand) == Counter(taken.deck) == {"swing": 3, run.offered[0]: 1}
    end = taken.apply(WIN)
    assert (end.winner, end.reason, end.floor, end.health, legal(end)) == (
        "hero",
        "finished",
        2,
        48,
        [],
    )


def test_rewards_are_drawn_by_weight():
    design = floors(EASY, EASY, rewards={"ram": 6, "drill": 1, "brand": 1, "stoke": 0})
    offers = [design.start(seed=seed).apply(WIN).offered for seed in range(200)]
    assert {frozenset(each) for each in offers} == {frozenset(["ram", "drill", "brand"])}
    assert 130 < sum(each[0] == "ram" for each in offers) < 170


def test_a_group_never_follows_itself_if_there_is_another():
    design = floors(
        EASY, {"rest": 100}, EASY, EASY, {"fight": "boss"}, {"fight": "boss"}, rewards={}
    )
    for seed in range(20):
        run = played(design.start(seed=seed), WIN, "rest", *[WIN] * 4)
        groups = [visit.group for visit in run.visits if visit.group]
        assert [one == other for one, other in pairwise(groups)] == [False, False, False, True]


def test_resting_upgrading_and_removing():
    design = floors(EASY, {"rest": 10}, {"remove": 2}, {"rest": 99}, rewards={})
    run = design.start().apply(WIN)
    assert legal(run) == ["rest", "upgrade swing"]
    assert (run.apply("rest").health, played(run, "rest", "skip", "skip", "rest").health) == (
        66,
        70,
    )
    run = run.apply("upgrade swing")
    assert legal(run) == ["remove swing", "remove true_swing", "skip"]
    assert played(run, "remove swing", "remove swing").deck == ("true_swing",)
    with pytest.raises(bf.IllegalActionError, match="On floor 3, you may 'remove swing'"):
        run.apply("end")


def test_a_relic_comes_before_the_cards_and_is_never_one_that_the_hero_has():
    design = floors(*[EASY | {"relic": True}] * 4)
    run = design.start().apply(WIN)
    assert (len(run.relics), run.phase) == (1, "reward")
    assert sorted(played(run, "skip", WIN, "skip", WIN).relics) == ["apron", "flywheel"]


def test_only_health_and_lasting_stats_carry_on():
    grow = {"type": "script", "script": "unit.barbs += 1\nunit.embers += 1\nunit.full_health += 2"}
    more = {"type": "add_card", "card": "cinder", "to": "discard"}
    design = floors(EASY, EASY, rewards={}, rules__lasting=["barbs"])
    design = design.tweak({"cards.swing.effects": [grow | {"affects": "self"}, more, *BLOW]})
    fight = design.start().apply(WIN).fight
    assert (fight.hero.barbs, fight.hero.embers, fight.hero.full_health) == (1, 0, 72)
    assert (fight.hero.health, fight.hand + fight.draw_pile + fight.discard_pile) == (
        59,
        ("swing",) * 3,
    )


def test_a_defeat_or_an_undecided_fight_ends_the_run():
    lost = played(floors(EASY, EASY, rewards={}, heroes__stoker__health=20).start(), WIN, WIN)
    assert (lost.winner, lost.floor, lost.health) == ("enemy", 2, 0)
    undecided = floors(EASY, EASY, max_rounds=1).start().apply("end")
    assert (undecided.winner, undecided.reason, undecided.floor) == (None, "round_limit", 1)


def test_a_pick_changes_no_floor_to_come_and_a_gift_takes_its_place():
    design = floors(EASY, EASY, EASY)
    run = design.start(seed=4).apply(WIN)
    ends = [played(run, action, WIN) for action in legal(run)]
    assert len({(end.visits[1].group, end.offered) for end in ends}) == 1
    given = design._with_gift(Gift(1, ("ram",), ("apron",))).start(seed=4).apply(WIN)
    assert (given.floor, given.deck, given.relics) == (2, ("ram", *["swing"] * 3), ("apron",))


def test_tweak_paths_go_over_the_run_and_then_its_encounter():
    changes = {"floors.3.rest": 20, "relics": ["apron"], "relics.apron.effects.0.value": 3}
    run = KILN_RUN.tweak(changes | {"rewards.crack": 1, "enemies.mite.barbs": 1})
    assert (run.floors[3].rest, run.relics, run.rewards["crack"]) == (20, ("apron",), 1)
    assert (
        run.encounter.relics["apron"].effects[0].value,
        run.encounter.enemies["mite"].barbs,
    ) == (3, 1)
    for path, meant in (
        ("flors", "floors"),
        ("swing.cost", "cards.swing.cost"),
        ("crads", "cards"),
    ):
        with pytest.raises(bf.FileFormatError, match=f"Did you mean '{meant}'"):
            KILN_RUN.tweak({path: 1})


@pytest.mark.parametrize(
    ("path", "value", "rule"),
    [
        ("floors", [], "out_of_range"),
        ("floors.0", {"fight": "eazy"}, "unknown_reference"),
        ("floors.0.rest", 10, "floor_mismatch"),
        ("floors.3.relic", True, "floor_mismatch"),
        ("floors.3.rest", 101, "out_of_range"),
        ("pools.easy", [], "out_of_range"),
        ("pools.easy.0", ["might"], "unknown_reference"),
        ("rewards.ram", -1, "out_of_range"),
        ("relics", ["apron", "apon"], "unknown_reference"),
        ("cards.ram.cost", -1, "out_of_range"),
    ],
)
def test_validation(path, value, rule):
    assert {problem.rule for problem in KILN_RUN.tweak({path: value}).validate()} == {rule}


def test_warnings():
    found = KILN_RUN.tweak({"floors": [EASY]}).warnings()
    assert {each.values["path"] for each in found} == {
        "pools.hard",
        "pools.boss",
        "relics",
        "rewards",
    }
