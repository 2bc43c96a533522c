import json
import pickle

import pytest

import battleforge as bf
from battleforge.raid import registries
from tests.support import played


def half_the_party(party, room):
    return party.strength // 2 if room.monster else 0


def raid(design):
    return played(design.start(), "start", "resolve")


@pytest.fixture
def outmatched(dungeon):
    return dungeon.tweak({"party.base_strength": 14, "party.spread": 0, "path.1.monster": "goblin"})


def test_a_newly_registered_room_decides_a_raid(outmatched):
    for _ in range(2):  # as when a cell is run twice
        bf.raid.register_room("maze", name="The Maze", cost=90, defense=half_the_party)
    assert raid(outmatched).winner == "party"
    game = raid(outmatched.tweak({"path.1.room": "maze"}))
    assert (game.winner, game.losses) == ("dungeon", (0, 10 + 4 + 4, 3 + 4))
    assert game.apply("continue").apply("build maze 1").gold == 500 + 300 - 90


def test_every_registry(dungeon):
    bf.raid.register_monster("ogre", cost=10, defense=lambda party, room: party.cycle)
    bf.raid.register_trap("pit", cost=20, defense=lambda party, room: party.position * 10)
    bf.raid.register_fitting("shrine", cost=30, defense=1, kind="utility", reward=5)
    bf.raid.register_generator(
        "steady", lambda settings, cycle, rng: settings.spread + rng.randint(7, 7)
    )
    bf.raid.register_reward_rule("bounty", lambda game: game.party.full_strength * 100)
    design = dungeon.tweak({"registered": ["ogre", "pit", "shrine"], "party.generator": "steady"})
    building = "hire ogre 1", "trap pit 2", "fit shrine 1", "start", "resolve"
    game = played(design.start(), *building)
    assert (game.party.full_strength, game.losses, game.gold) == (10, (0, 7, 27), 440 + 305)
    assert played(design.tweak({"economy.reward_rule": "bounty"}).start(), *building).gold == 1_440


def test_a_type_reaches_only_the_designs_that_name_it(dungeon):
    bf.raid.register_monster("ogre", defense=99)
    assert dungeon.tweak({}) == dungeon
    with pytest.raises(bf.IllegalActionError, match='"registered": \\["ogre"\\]'):
        dungeon.tweak({}).start().apply("hire ogre 1")


def test_a_design_keeps_what_it_captured(outmatched):
    bf.raid.register_room("maze", defense=half_the_party)
    design = outmatched.tweak({"path.1.room": "maze"})
    game, sent = design.start().apply("start"), pickle.dumps(design)
    bf.raid.register_room("maze", defense=0)
    assert game.apply("resolve").winner == raid(design).winner == "dungeon"
    assert design.tweak({}) != design
    assert raid(design.tweak({})).winner == "party"
    registries.PIECES["room"].clear()  # as on a worker
    assert raid(pickle.loads(sent).tweak({"cycles": 2})).winner == "dungeon"


def test_a_file_names_a_function_and_says_when_it_is_missing(outmatched, folder):
    bf.raid.register_room("maze", defense=half_the_party)
    design = outmatched.tweak({"path.1.room": "maze"})
    assert "half_the_party" not in bf.save(design, "mine.toml").read_text()
    assert bf.load(bf.save(raid(design), "game.json")) == raid(bf.load("mine.toml"))
    registries.PIECES["room"].clear()
    advice = r"path\.1\.room names 'maze'.*run the cell that registers it"
    with pytest.raises(bf.InvalidDesignError, match=advice):
        bf.load("mine.toml").start()
    with pytest.raises(bf.FileFormatError, match=advice):
        bf.load("game.json")


@pytest.mark.parametrize(
    ("defense", "problem"),
    [
        (lambda party, room: 2.5, "whole number, but its function gave 2.5"),
        (lambda party, room: None, "Return a number on every path"),
        (lambda party, room: -1, "from 0 to"),
        (lambda party, room: party.size, "failed with AttributeError"),
    ],
)
def test_a_function_that_goes_wrong_is_named(dungeon, defense, problem):
    bf.raid.register_trap("pit", defense=defense)
    with pytest.raises(bf.BattleForgeError, match=f"The defense of pit .*{problem}"):
        raid(dungeon.tweak({"path.1.trap": "pit"}))


@pytest.mark.parametrize(
    ("register", "problem"),
    [
        (lambda: bf.raid.register_room("my maze"), "no spaces"),
        (lambda: bf.raid.register_room(half_the_party), "The id comes first"),
        (lambda: bf.raid.register_room("a", cost=-1), "cost must be from 0"),
        (lambda: bf.raid.register_room("a", defense=lambda party: 1), r"\(party, room\)"),
        (lambda: bf.raid.register_fitting("a", kind="rug"), "decoration"),
        (lambda: bf.raid.register_generator("a", 3), "must be a function"),
        (lambda: bf.raid.register_reward_rule("flat", lambda game: 1), "built in"),
    ],
)
def test_a_bad_registration_is_refused(register, problem):
    with pytest.raises(bf.BattleForgeError, match=problem):
        register()


@pytest.mark.parametrize("change", [{"defense": 0}, {"cost": 1}])
def test_a_saved_game_does_not_quietly_replay_with_another_type(outmatched, folder, change):
    bf.raid.register_room("maze", defense=half_the_party)
    game = outmatched.tweak({"path.1.room": "maze"}).start()
    path = bf.save(played(game, "build maze 2", "start", "resolve"), "game.json")
    bf.raid.register_room("maze", **{"defense": half_the_party} | change)
    with pytest.raises(bf.FileFormatError, match=r'has changed.*delete "checks"'):
        bf.load(path)
    path.write_text(json.dumps({**json.loads(path.read_text()), "checks": []}))
    assert bf.load(path).cycle == 1


def test_a_generator_need_only_cover_the_designs_own_cycles(dungeon):
    bf.raid.register_generator("listed", lambda settings, cycle, rng: [1, 2, 3][cycle - 1])
    design = dungeon.tweak({"party.generator": "listed", "cycles": 3})
    assert bf.studies.outgrown_at(design, 4)["cycles"].item() == 3
    with pytest.raises(bf.BattleForgeError, match="In cycle 4, the strength from listed failed"):
        bf.studies.outgrown_at(design.tweak({"cycles": 4}), 4)


def test_a_type_that_needs_company_is_rated_with_it(dungeon):
    bf.raid.register_room("maze", cost=100, defense=lambda party, room: 1_250 * bool(room.monster))
    design = dungeon.tweak({"registered": ["maze"], "cycles": 1})
    assert "The best buy is maze: 1,250 defense" in bf.report(design, 2).html


def test_an_id_of_another_kind_is_called_that(dungeon):
    assert dungeon.tweak({"path.1.monster": "spikes"}).validate()[0].message.endswith("is a trap.")
