import itertools
import math
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import battleforge as bf
from battleforge.raid import legality
from battleforge.raid.actions import Command
from tests.support import played

DEFENSE = 1 + 4 + 3 + 4  # of the starter dungeon
WAYS_IN = {"preparation": [], "raid": ["start"], "results": ["start", "resolve"]}
NEXT = {
    "preparation": ("start", "raid"),
    "raid": ("resolve", "results"),
    "results": ("continue", "preparation"),
}
BUILDING = [
    "build hall 2",
    "hire goblin 1",
    "trap spikes 2",
    "fit banner 2",
    "remove 2",
    "remove 2 monster",
]


def against(dungeon, strength, **changes):
    """A game in which every party has exactly this strength."""
    party = {"party.base_strength": strength, "party.increment": 0, "party.spread": 0}
    return dungeon.tweak(party | {k.replace("__", "."): v for k, v in changes.items()}).start()


def test_a_game_starts_with_the_files_gold_and_rooms(dungeon):
    game = dungeon.start()
    assert (game.phase, game.gold, game.cycle, game.winner) == ("preparation", 500, 0, None)
    assert game.path == (
        ("entrance", None, None, None),
        ("hall", None, "spikes", None),
        ("guardroom", "goblin", None, None),
        ("core", None, None, None),
    )
    other = dungeon.tweak({"economy.starter_gold": 7, "path.2": None}).start()
    assert (other.gold, len(other.path)) == (7, 3)


@pytest.mark.parametrize("name", ["phase", "gold", "cycle"])
def test_the_state_cannot_be_assigned(dungeon, name):
    with pytest.raises(AttributeError):
        setattr(dungeon.start().apply("start"), name, 1)


@pytest.mark.parametrize(
    ("phase", "action"), list(itertools.product(WAYS_IN, ["start", "resolve", "continue"]))
)
def test_every_change_of_phase(dungeon, phase, action):
    game = played(dungeon.start(), *WAYS_IN[phase])
    assert game.phase == phase
    if NEXT[phase][0] == action:
        assert game.apply(action).phase == NEXT[phase][1]
    else:
        with pytest.raises(bf.IllegalActionError):
            game.apply(action)


@pytest.mark.parametrize("phase", ["raid", "results"])
@pytest.mark.parametrize("action", BUILDING)
def test_building_is_locked_outside_preparation(dungeon, phase, action):
    assert dungeon.start().apply(action).path != dungeon.start().path
    game = played(dungeon.start(), *WAYS_IN[phase])
    with pytest.raises(bf.IllegalActionError, match="locked" if phase == "raid" else "Continue"):
        game.apply(action)
    assert game == played(dungeon.start(), *WAYS_IN[phase])


@pytest.mark.parametrize("phase", ["preparation", "results"])
def test_the_clock_belongs_to_the_raid(dungeon, phase):
    game = played(dungeon.start(), *WAYS_IN[phase])
    assert game.advance(10_000) is game
    for action in ("pause", "resume", "speed 2"):
        with pytest.raises(bf.IllegalActionError):
            game.apply(action)


def test_buying_and_removing(dungeon):
    game = played(dungeon.start(), "build hall 3", "hire goblin 3", "fit banner 3", "trap spikes 3")
    assert (game.path[3], game.gold) == (("hall", "goblin", "spikes", "banner"), 100)
    assert game.apply("build hall 1").path[2].trap == "spikes"
    assert (game.apply("remove 3 trap").path[3].trap, game.apply("remove 3 trap").gold) == (
        None,
        170,
    )
    assert (game.apply("remove 3").path, game.apply("remove 3").gold) == (dungeon.start().path, 300)


@pytest.mark.parametrize(
    ("before", "action", "reason"),
    [
        ([], "build hall 0", "from 1 to 3"),
        ([], "build hall 4", "from 1 to 3"),
        ([], "build core 2", "only one core"),
        (["build hall 1"] * 4, "build hall 1", "already has its 8 rooms"),
        ([], "hire goblin 2", "already has a monster"),
        ([], "hire goblin 0", "entrance holds nothing"),
        ([], "hire goblin 3", "core holds nothing"),
        ([], "hire goblin -1", "no room -1"),
        ([], "hire gobblin 1", "Did you mean 'goblin'"),
        (["hire troll 1"], "trap spikes 2", "costs 140 gold, but there is only 100"),
        ([], "remove 0", "entrance always stays"),
        ([], "remove 3", "core always stays"),
        (["remove 1"], "remove 1", "at least 3 rooms"),
        ([], "remove 1 monster", "has no monster"),
        ([], "remove 1 goblin", "Write it like"),
        (["start"], "speed 3", "1, 2 and 4"),
        (["start"], "resume", "already running"),
        (["start", "pause"], "pause", "already paused"),
    ],
)
def test_refusals(dungeon, before, action, reason):
    with pytest.raises(bf.IllegalActionError, match=reason):
        played(dungeon.start(), *before).apply(action)


@settings(max_examples=15)
@given(st.randoms(use_true_random=False))
def test_just_the_listed_actions_are_allowed(dungeon, rng):
    things = [
        "build hall",
        "build core",
        "build guardroom",
        "hire goblin",
        "hire troll",
        "trap spikes",
        "fit banner",
        "fit strongbox",
    ]
    tries = [f"{thing} {at}" for thing in [*things, "remove"] for at in range(-1, 10)]
    tries += [f"remove {at} {place}" for at in range(9) for place in ("monster", "trap", "fitting")]
    tries += ["start", "pause", "resume", "resolve", "continue", *(f"speed {n}" for n in range(5))]

    def is_allowed(action):
        try:
            return game.apply(action).gold >= 0
        except bf.IllegalActionError:
            return False

    game = dungeon.start()
    for _ in range(20):
        assert set(filter(is_allowed, tries)) == set(map(str, game.legal_actions()))
        game = game.apply(rng.choice(game.legal_actions()))


@pytest.mark.parametrize("finish", [lambda g: g.apply("resolve"), lambda g: g.advance(1e9)])
@pytest.mark.parametrize(
    ("strength", "winner", "gold"), [(DEFENSE, "dungeon", 800), (DEFENSE + 1, "party", 375)]
)
def test_either_side_of_the_boundary(dungeon, finish, strength, winner, gold):
    game = finish(against(dungeon, strength, rooms__core__defense=50).apply("start"))
    assert (game.phase, game.winner, game.gold) == ("results", winner, gold)
    assert game.apply("continue").gold == gold


def test_fittings_add_to_the_reward_wherever_they_are(dungeon):
    game = played(against(dungeon, 1), "fit strongbox 1", "fit strongbox 2", "start", "resolve")
    assert (game.party.position, game.gold) == (1, 100 + 300 + 2 * 50)


@pytest.mark.parametrize(
    ("gold", "fraction", "left"), [(100, 0.29, 71), (3, 0.25, 3), (9, 1, 0), (0, 1, 0)]
)
def test_a_loss_is_an_exact_decimal_rounded_down(dungeon, gold, fraction, left):
    game = against(dungeon, 99, economy__starter_gold=gold, economy__loss_fraction=fraction)
    assert played(game, "start", "resolve").gold == left


def test_a_refund_is_too(dungeon):
    game = against(dungeon, 1, traps__spikes__cost=100, economy__refund_fraction=0.29)
    assert (game.apply("remove 1 trap").gold, game.apply("remove 1").gold) == (529, 552)


def test_the_cycle_counts_starts_and_there_is_no_game_over(dungeon):
    game = dungeon.start()
    for cycle in range(1, 14):
        game = game.apply("start")
        assert game.cycle == cycle
        game = game.apply("resolve")
        assert game.is_complete == (cycle == 10)
        game = game.apply("continue")
        assert (game.cycle, game.is_over, len(game.raids)) == (cycle, False, cycle)


def test_the_partys_strength(dungeon):
    second = ("start", "resolve", "continue", "start")
    parties = {played(dungeon.start(seed=seed), *second).party for seed in range(80)}
    assert {party.strength for party in parties} == set(range(17, 24))
    assert all(party.adventurers == math.ceil(party.strength / 4) for party in parties)
    assert against(dungeon, -5).apply("start").party.strength == 1


def test_a_room_takes_its_defense_once_on_entering_and_the_entrance_on_the_first_tick(dungeon):
    game = against(dungeon, 40, rooms__entrance__defense=2).apply("start")
    seen = {ms: game.advance(ms).party.strength for ms in (49, 50, 999, 1000, 1999, 2000)}
    assert seen == {49: 40, 50: 38, 999: 38, 1000: 33, 1999: 33, 2000: 26}
    assert (game.advance(2999).phase, game.advance(3000).phase) == ("raid", "results")
    assert game.advance(1500).progress == 0.5


def test_pause_stops_the_clock(dungeon):
    running = against(dungeon, 40).apply("start").advance(420)
    paused = running.apply("pause")
    assert paused.advance(10_000) is paused
    assert paused.apply("resume").advance(30).ticks == running.advance(30).ticks == 9
    assert not played(paused, "resolve", "continue", "start").is_paused


@pytest.mark.parametrize("speed", [2, 4])
def test_a_speed_goes_exactly_that_much_further_and_carries_over(dungeon, speed):
    game = against(dungeon, 40).apply("start")
    fast = game.apply(f"speed {speed}")
    assert fast.advance(600).ticks == speed * game.advance(600).ticks == speed * 12
    assert fast.advance(600).progress == game.advance(600 * speed).progress
    assert played(fast, "resolve", "continue", "start").speed == speed


@given(
    st.lists(st.integers(0, 9_000), max_size=12), st.sampled_from([0.3, 1, 70]), st.integers(5, 20)
)
def test_how_time_is_cut_changes_nothing(dungeon, tenths, pace, strength):
    game = whole = against(dungeon, strength, party__rooms_per_second=pace).apply("start")
    for each in tenths:
        game = game.advance(each / 10)
    assert game == whole.advance(Fraction(sum(tenths), 10))
    assert game.advance(1e300) == whole.apply("resolve")


@pytest.mark.parametrize("ms", [-1, math.nan, math.inf, "50", None])
def test_time_is_a_number_that_goes_forward(dungeon, ms):
    with pytest.raises(bf.BattleForgeError, match="milliseconds"):
        dungeon.start().apply("start").advance(ms)


@pytest.mark.parametrize(
    ("path", "value", "rule"),
    [
        ("path.1.room", "attic", "unknown_reference"),
        ("path.1.trap", "goblin", "unknown_reference"),
        ("party.generator", "horde", "unknown_reference"),
        ("economy.reward_rule", "tithe", "unknown_reference"),
        ("registered", ["ghost"], "unknown_reference"),
        ("path", [], "path_shape"),
        ("path", [{"room": "entrance"}, {"room": "core"}], "path_shape"),
        ("path.0.room", "hall", "path_shape"),
        ("path.1.room", "core", "path_shape"),
        ("path.3.room", "hall", "path_shape"),
        ("path.0.trap", "spikes", "path_shape"),
        ("max_rooms", 3, "path_shape"),
        ("zoom", [2, 1], "inverted_bounds"),
        ("zoom", [0, 1], "out_of_range"),
        ("rooms.hall.cost", -1, "out_of_range"),
        ("traps.spikes.defense", -1, "out_of_range"),
        ("fittings.banner.reward", -1, "out_of_range"),
        ("economy.starter_gold", -1, "out_of_range"),
        ("economy.loss_fraction", 1.1, "out_of_range"),
        ("economy.refund_fraction", -0.1, "out_of_range"),
        ("tick_ms", 0, "out_of_range"),
        ("cycles", 0, "out_of_range"),
        ("party.spread", -1, "out_of_range"),
        ("party.rooms_per_second", 0, "out_of_range"),
        ("party.strength_per_adventurer", 0, "out_of_range"),
    ],
)
def test_validation(dungeon, path, value, rule):
    draft = dungeon.tweak({path: value})
    assert {problem.rule for problem in draft.validate()} == {rule}
    assert draft._picture().shapes


def test_a_command_that_the_rules_forget_is_an_error(dungeon, monkeypatch):
    monkeypatch.setitem(legality._PHASES, "retreat", "raid")
    with pytest.raises(AssertionError, match="retreat"):
        dungeon.start().apply("start").apply(Command("retreat"))
