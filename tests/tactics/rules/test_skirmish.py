from itertools import product

import pytest

import battleforge as bf
from battleforge.core.dice import splitmix64
from battleforge.tactics.rules.actions import Shoot
from battleforge.tactics.rules.events import Rolled
from battleforge.tactics.rules.skirmish import odds
from tests.support import ability, effect, played, rolls, scouts_with, skirmish, unit

FIELD = ["f...........", "....f.......", "............", "...#........", "............"]


def archer(x=0, y=0, weapons=("bow",), facing="E"):
    return unit("r1", "scout", x, y, weapons=weapons, facing=facing)


def foe(x=4, y=0, name="b1"):
    return unit(name, "scout", x, y)


def duel(red=None, *blue, seed=0, **changes):
    return skirmish([red or archer()], blue or [foe()], FIELD, **changes).start("red", seed)


def kinds(match):
    return {action.kind for action in match.legal_actions()}


# In each of these, one condition alone fails.
CANNOT_SHOOT = [
    (duel(archer(weapons=["sword"])), [], "has no missile weapon"),
    (duel(None, foe(), foe(0, 1, "b2")), [], "is engaged with b2"),
    (duel(), ["run r1 1,0"], "has run"),
    (
        skirmish(
            [archer(), unit("r2", "striker", 3, 1, attack=6)],
            [foe(8, 0), unit("b2", "scout", 3, 0, health=4)],
            FIELD,
        ).start(),
        ["charge r1 b2 2,0", "attack r2 b2"],
        "has charged",
    ),
    (duel(), ["hide r1"], "r1 is hidden"),
    (duel(archer(facing="S")), [], "sees no enemy"),
    (duel(archer(0, 3), foe(5, 3)), [], "sees no enemy"),
    (duel(None, foe(4, 1)), ["end", "hide b1", "end"], "sees no enemy"),
    (duel(), ["face r1 NE", "face r1 E"], "no actions left"),
    (duel(), ["shoot r1 bow b1"], "already attacked"),
    (duel(None, foe(9, 0)), [], "Nothing is in range"),
    (duel(), ["end"], "not this team's turn"),
    (duel(rules__skirmish=False), [], "rules.skirmish"),
]


@pytest.mark.parametrize(("start", "actions", "reason"), CANNOT_SHOOT)
def test_each_condition_for_shooting_alone(start, actions, reason):
    match = played(start, *actions)
    (only,) = match.why_cannot_shoot("r1")
    assert reason in only
    assert "shoot" not in kinds(match)
    with pytest.raises(bf.IllegalActionError):
        match.apply("shoot r1 bow b1")


def test_every_reason_is_given_and_none_when_it_can_shoot():
    assert duel().why_cannot_shoot("r1") == []
    match = played(duel(archer(weapons=[])), "charge r1 b1 3,0", "attack r1 b1")
    reasons = " ".join(match.why_cannot_shoot("r1"))
    for words in ("no actions", "no missile", "engaged", "charged", "already attacked"):
        assert words in reasons
    with pytest.raises(bf.BattleForgeError, match="Did you mean 'r1'"):
        match.why_cannot_shoot("R1")


def test_the_closest_target_rule_counts_only_enemies_that_are_seen():
    blue = foe(), foe(2, 2, "b2"), foe(6, 0, "b3"), foe(0, 2, "b4")

    def targets(match):
        return [each.target for each in match.legal_actions() if each.kind == "shoot"]

    assert targets(duel(None, *blue)) == ["b1", "b2"]
    assert targets(duel(None, *blue, rules__closest_target=False)) == ["b1", "b2", "b3"]
    with pytest.raises(bf.IllegalActionError, match="closest enemy that it sees: b1 or b2"):
        duel(None, *blue).apply("shoot r1 bow b3")


@pytest.mark.parametrize(("moves", "is_far", "in_cover"), list(product((0, 1), repeat=3)))
def test_each_penalty_adds_one(moves, is_far, in_cover):
    reach = 7 if is_far else 8
    match = duel(archer(0, in_cover), foe(4, in_cover), weapons__bow__range=reach - 2 * moves)
    match = played(match, *[f"move r1 1,{in_cover}"] * moves)
    assert odds(match, Shoot("r1", "bow", "b1")).needed == 3 + moves + is_far + in_cover


def test_the_dice_are_splitmix64_and_a_hopeless_shot_rolls_one():
    match = duel(seed=12345, weapons__bow__to_hit=7)
    for index in range(6):
        match = match.apply("shoot r1 bow b1")
        roll = splitmix64(12345, index) % 6 + 1
        assert match._steps[-1].events == (Rolled(7, roll),)
        assert match.log[-1] == f"r1 shoots bow at b1, needs 7 and rolls {roll}: a miss."
        match = played(match, "end", "end")


def test_a_hit_counts_the_bonus_and_the_terrain():
    rally = scouts_with(a=ability(effect("apply_buff", 2)))
    match = duel(archer(0, 1), foe(4, 1), weapons__bow__to_hit=0, **rally)
    assert played(match, "use r1 a 0,1", "shoot r1 bow b1").unit("b1").health == 6 - (4 + 2 - 1 - 1)


def test_the_best_melee_weapon_counts_and_none_does_without_the_rules():
    axe = {"axe": {"kind": "melee", "attack_bonus": 2}}
    for is_on, damage in ((True, 3 + 2 - 1), (False, 3 - 1)):
        match = duel(archer(3, 0, ["sword", "axe"]), weapons=axe, rules__skirmish=is_on)
        assert match.apply("attack r1 b1").unit("r1").damage_dealt == damage
    assert kinds(match) == {"move", "attack", "end"}


def test_what_turns_a_unit():
    def facing(*actions):
        return played(duel(archer(facing=None), foe(4, 4)), *actions).unit("r1").facing

    assert facing() == "SE"
    assert facing("move r1 1,3") == facing("run r1 0,4") == "S"
    assert facing("charge r1 b1 5,4") == "W"
    assert facing("move r1 4,0", "end", "move b1 4,2", "move b1 4,1", "end", "attack r1 b1") == "S"
    assert facing("face r1 n") == "N"
    assert duel(archer(facing="SE")).apply("shoot r1 bow b1").unit("r1").facing == "SE"


def test_what_is_left_after_a_run_or_a_charge():
    assert kinds(duel().apply("run r1 4,2")) == {"face", "end"}
    assert kinds(duel().apply("charge r1 b1 4,1")) == {"attack", "face", "end"}
    assert not {"run", "charge"} & kinds(duel().apply("move r1 1,0"))


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("run r1 3,0", "Charge instead"),
        ("run r1 11,0", "or 10 at a run"),
        ("charge r1 b1 2,0", "not next to b1"),
        ("charge r1 r1 1,0", "needs an enemy"),
        ("face r1 E", "already faces E"),
        ("face r1 up", "no such direction"),
        ("reveal r1", "not hidden"),
        ("shoot r1 sling b1", "It has bow"),
        ("shoot r1 b1", "Write it like 'shoot w1 bow c2'"),
    ],
)
def test_refusals(action, reason):
    with pytest.raises(bf.IllegalActionError, match=reason):
        duel().apply(action)


def test_hiding():
    spells = scouts_with(
        bolt=ability(effect("pierce", 1), target="enemy"),
        blast=ability(effect("pierce", 1)),
        gust=ability(effect("push", 1)),
    )
    hidden = played(duel(None, foe(4, 1), **spells), "end", "hide b1", "face b1 N", "end")
    assert hidden.unit("b1").is_hidden
    for action in ("shoot r1 bow b1", "charge r1 b1 3,1", "use r1 bolt 4,1"):
        with pytest.raises(bf.IllegalActionError, match="b1 is hidden"):
            hidden.apply(action)
    blasted = hidden.apply("use r1 blast 4,1").unit("b1")
    assert (blasted.health, blasted.is_hidden) == (5, True)
    for actions in (
        ["move r1 3,1"],
        ["use r1 gust 4,1"],
        ["end", "reveal b1"],
        ["end", "use b1 blast 0,4"],
    ):
        assert not played(hidden, *actions).unit("b1").is_hidden


def test_a_bot_cannot_learn_a_roll_by_trying_the_shot():
    forecasts = []

    def cheat(match, rng):
        if match.why_cannot_shoot("r1"):
            return "end"
        forecasts.append(rolls(match.apply("shoot r1 bow b1"))[-1].hits)
        return "shoot r1 bow b1" if forecasts[-1] else "end"

    tough = {"archetypes__scout__health": 5_000, "weapons__bow__to_hit": 4, "max_rounds": 200}
    design = duel(**tough).design
    results = bf.simulate(design, 4, bots={"red": cheat, "blue": lambda match, rng: "end"})
    shots = [die for i in range(4) for die in rolls(results.replay(i))]
    assert len(shots) == sum(forecasts) > 300
    assert sum(die.hits for die in shots) / len(shots) == pytest.approx(0.5, abs=0.1)
