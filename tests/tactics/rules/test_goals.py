import pytest

import battleforge as bf
from battleforge.tactics.rules.goal_text import goal_text
from tests.support import FIXTURES, ability, arena, effect, played, scouts_with, unit

RED = [unit("r1", "scout", 0, 0), unit("r2", "scout", 0, 2)]
BLUE = [unit("b1", "scout", 4, 0), unit("b2", "scout", 4, 2), unit("b3", "scout", 7, 7)]
KIT = scouts_with(
    smite=ability(effect("pierce", 99), target="enemy"),
    doom=ability(effect("pierce", 99, affects="all"), radius=2),
    shove=ability(effect("push", 1), target="enemy"),
    venom=ability(effect("poison", 99, 1), target="enemy"),
)
HILLS = [[0, 0], [0, 2], [4, 0]]


def start(red=(), blue=(), **changes):
    return arena(
        RED, BLUE, **KIT, teams__red__goals=[*red], teams__blue__goals=[*blue], **changes
    ).start()


def ending(match):
    return match.winner, match.reason


def test_defeat_needs_all_those_named():
    match = start([{"defeat": ["b1", "b2"]}]).apply("use r1 smite 4,0")
    assert not match.is_over
    match = match.apply("use r2 smite 4,2")
    assert ending(match) == ("red", "defeat")
    assert match.log[-1].endswith("Team red wins by defeating b1 and b2.")


def test_poison_meets_a_goal_and_leaves_the_turn_as_it_was():
    match = played(start([{"defeat": ["b1"]}]), "use r1 venom 4,0", "end")
    assert (*ending(match), match.active_team, match.round) == ("red", "defeat", "red", 1)


def test_reach_counts_only_the_units_named_and_only_where_they_stop():
    match = start([{"reach": [[1, 0, 1, 2]], "units": ["r2"]}])
    assert not played(match, "move r1 1,0").is_over
    assert not played(match, "move r2 2,2").is_over
    assert ending(played(match, "move r2 1,1")) == ("red", "reach")
    assert played(start([{"reach": [[1, 0]]}]), "move r1 1,0").is_over


def test_a_unit_that_is_pushed_into_its_zone_wins():
    assert ending(start(blue=[{"reach": [[5, 0]]}]).apply("use r1 shove 4,0")) == ("blue", "reach")


def test_the_acting_team_is_judged_first_and_elimination_before_that():
    goals = [{"defeat": ["b1"]}], [{"defeat": ["r1"]}]
    assert ending(start(*goals).apply("use r2 doom 2,0")) == ("red", "defeat")
    assert ending(played(start(*goals), "end", "use b2 doom 2,0")) == ("blue", "defeat")
    last = played(start(*goals), "move r2 1,0", "use r2 doom 2,0")
    assert ending(last) == ("blue", "eliminated")


def test_points_come_as_each_round_ends_and_a_win_needs_a_lead():
    goal = {"score": 3, "tiles": HILLS}
    match = played(start([goal], [goal]), "end")
    assert match.points == {"red": 0, "blue": 0}
    match = match.apply("end")
    assert match.points == {"red": 2, "blue": 1}
    assert "Team red gains 2 points: 2 of 3." in match.log[-1]
    assert ending(played(match, "end", "end")) == ("red", "score")
    level = {"score": 1, "tiles": [[0, 0], [4, 0]]}
    assert not played(start([level], [level]), *["end"] * 6).is_over
    assert played(start([level]), "end", "end").points == {"red": 1, "blue": 0}


def test_a_rounds_end_goes_by_objective_score_survival_and_the_limit():
    score, survive = [{"score": 1, "tiles": HILLS}], [{"survive": 1}]
    held = {"objective": [4, 2], "rounds": 1}
    for match, expected in (
        (start(score, survive, max_rounds=1, **held), ("blue", "objective")),
        (start(score, survive, max_rounds=1), ("red", "score")),
        (start(blue=survive, max_rounds=1), ("blue", "survive")),
    ):
        assert not match.apply("end").is_over
        assert ending(played(match, "end", "end")) == expected


@pytest.mark.parametrize(
    ("goal", "advice"),
    [
        ({}, "a goal is one of"),
        ({"survive": 2, "defeat": ["b1"]}, "Give each a table of its own"),
        ({"score": 2}, "needs its `tiles`"),
        ({"defeat": ["b1"], "units": ["r1"]}, "goes only with `reach`"),
        ({"reach": [5, 0]}, r"Write \[\[5, 0\]\]"),
        ({"protect": ["r1"]}, "to protect a unit, give the other team"),
        ({"survive": ["r1"]}, "to protect a unit, give the other team"),
        ({"survive": 2, "units": ["r1"]}, "to protect a unit, give the other team"),
        ({"defeat": 2}, "A team that breaks"),
        ({"kills": 2}, "A team that breaks"),
        ({"defeat": ["b1"], "count": 1}, "give a goal for each"),
        ({"survives": 2}, "Did you mean 'survive'"),
    ],
)
def test_a_misshapen_goal_shows_the_right_form(goal, advice):
    with pytest.raises(bf.FileFormatError, match=rf"teams\.red\.goals\.0.*{advice}"):
        start([goal])


def test_goals_in_words():
    assert goal_text(bf.load(FIXTURES / "the-gate.toml")) == (
        "Team company wins by getting heir to 5,0; "
        "team garrison wins by defeating heir, or by surviving 12 rounds"
    )
    assert goal_text(bf.load(FIXTURES / "relay.toml")) == (
        "Win by scoring 7 points on (1,4), (6,4) and (11,4)"
    )
