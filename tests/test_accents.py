"""An accented letter is the same, whether it is one character or two."""

from itertools import permutations

import pytest

import battleforge as bf
from battleforge.core.model.editing import Edits
from tests.support import edit

COMPOSED, DECOMPOSED = "j\xe4ger", "ja\u0308ger"


@pytest.fixture(params=permutations([COMPOSED, DECOMPOSED]), ids=["composed", "decomposed"])
def spellings(request):
    """That which defines an id, and that which names it."""
    return request.param


def renamed(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


@pytest.fixture
def hunt(folder, spellings):
    """A skirmish in which an archetype, ability, weapon, team and unit all have the one id."""
    defined, named = spellings
    path = bf.save(bf.load("ruins.toml").tweak({"targets.win_share.watch": [0, 1]}), "hunt.toml")
    catalog = f"""[catalog]
extends = "skirmish.toml"
abilities."{defined}" = {{ range = 0, target = "self", effect = "apply_buff", value = 1 }}
weapons."{defined}" = {{ kind = "missile", range = 20, strength = 1, to_hit = 1 }}

[catalog.archetypes."{defined}"]  # the hunter
health = 9
attack = [1, 5]
defense = 1
speed = 3
abilities = [
  "{named}",  # its trick
]
weapons = ["{named}"]

[victory]"""
    lines = (line for line in path.read_text().splitlines() if not line.startswith("catalog"))
    path.write_text("\n".join(lines).replace("[victory]", catalog) + "\n", encoding="utf-8")
    edit(path, "max_rounds", f'first = "{named}"  # they begin\nmax_rounds')
    edit(path, "teams.watch", f'teams."{defined}"')
    renamed(path, "watch", f'"{named}"')
    kit = f'attack = 5, weapons = ["{named}"]'
    unit = f'{{ id = "{defined}", archetype = "{named}", at = [0, 1], {kit} }}'
    edit(path, "units = [\n", f"units = [\n  {unit},  # the one\n")
    return bf.load(path)


def test_a_reference_finds_its_entry_which_keeps_its_spelling(hunt, spellings):
    defined, _ = spellings
    assert hunt.validate() == hunt.warnings() == []
    assert (hunt.first, hunt.start().units[0].archetype) == (defined, defined)
    assert list(hunt.targets)[-1] == f"win_share.{defined}"


def test_a_tweak_path_finds_it(hunt, spellings):
    changes = {
        "archetypes.{}.attack": 2,
        "abilities.{}.effects.0.value": 2,
        "weapons.{}.range": 9,
        "units.{}.at": [1, 1],
        "teams.{}.notes": "Hunters",
        "targets.win_share.{}.1": 0.9,
    }
    one, other = (hunt.tweak({p.format(s): v for p, v in changes.items()}) for s in spellings)
    assert one == other
    assert other.start().units[0].attack == 4


def test_an_action_finds_it(hunt, spellings):
    defined, named = spellings
    match = hunt.tweak({"map": "..........\n" * 10}).start(first=named)
    shot = next(a for a in match.legal_actions() if a.kind == "shoot" and a.unit == defined)
    for action in (str(shot), f"use {defined} {defined} 0,1", f"move {defined} 0,2"):
        assert match.apply(action.replace(defined, named)) == match.apply(action)
    assert match.unit(named) is match.unit(defined)


def test_saving_keeps_the_comments(hunt, spellings):
    changed = hunt.tweak({f"archetypes.{spellings[1]}.health": 8})
    text = bf.save(changed, hunt.origin).read_text(encoding="utf-8")
    assert bf.load(hunt.origin) == changed
    for comment in ("]  # the hunter", '",  # its trick', '"  # they begin', "},  # the one"):
        assert comment in text


def test_a_catalog_that_extends_another_reaches_its_entry(folder, spellings):
    defined, named = spellings
    edit(folder / "standard.toml", "archetypes.scout", f'archetypes."{defined}"')
    path = folder / "mine.toml"
    path.write_text(
        'format = "battleforge.tactics-catalog/1"\nextends = "standard.toml"\nid = "mine"\n\n'
        f'# Faster\n[archetypes."{named}"]\n'
        "speed = [5, 7]  # was 4 to 6\nattack = [2, 4]  # pinned\n",
        encoding="utf-8",
    )
    before, mine = path.read_text(encoding="utf-8"), bf.load(path)
    assert (len(mine.archetypes), mine.archetypes[defined].speed) == (4, (5, 7))
    after = bf.save(mine.tweak({f"archetypes.{named}.speed": 7}), path).read_text(encoding="utf-8")
    assert after.replace(defined, named) == before.replace("[5, 7]", "[6, 8]")


def test_a_sheet_finds_it(hunt, spellings):
    defined, named = spellings
    catalog = hunt.catalog.tweak({f"abilities.{defined}.effects.0.value": 2})
    tables = catalog.tables()
    tables["effects"]["ability"] = tables["archetypes"].loc[defined, "abilities"] = named
    assert catalog.with_tables(**tables) == catalog


def test_a_symbol_is_one_letter_either_way(clearing, spellings):
    defined, named = (each[1:-3] for each in spellings)
    changed = clearing.tweak(
        {"terrain.open.symbol": defined, "map": clearing.map.replace(".", named)}
    )
    assert changed.map == clearing.map.replace(".", "\xe4")


def test_cards_find_it(jaw_worm, spellings):
    defined, named = spellings
    design = jaw_worm.tweak({f"cards.{defined}": jaw_worm.cards["strike"]})
    for deck in ({"heroes.ironclad.deck": {named: 50}}, {f"heroes.ironclad.deck.{named}": 50}):
        fight = design.tweak(deck).start()
        assert fight.apply(f"play {named}") == fight.apply(f"play {defined}")


def test_a_run_and_its_encounter_find_it(folder, spellings):
    defined, named = spellings
    one = {"effects": [{"type": "status", "stat": named, "value": f"unit.{named} + 1"}]}
    action = {"id": defined, "weight": f"1 + (last == '{named}')", **one}
    effects = [
        {"type": "add_card", "card": [named, "swing"], "to": "hand", "when": f"card == '{named}'"},
        {"type": "summon", "enemy": named},
    ]
    run = bf.load("kiln-run.toml").tweak(
        {
            f"stats.fighter.{defined}": 0,
            "rules.lasting": [named],
            f"relics.{defined}": {"on": "turn_end", **one},
            f"cards.{defined}": {"kind": "skill", "cost": 0, "upgrade": named, "effects": effects},
            f"enemies.{defined}": {
                "health": 5,
                "pattern": "weighted",
                "actions": [action],
                named: 2,
            },
            "enemy": ["mite", named],
            "heroes.stoker.relics": [named],
            "relics": [named],
            "rewards": {named: 1},
            "pools": {defined: [[named, "mite"]]},
            "floors": [{"fight": named}],
        }
    )
    assert run.validate() == []
    assert (run.pools[defined], run.encounter.rules.lasting) == (((defined, "mite"),), (defined,))
    assert list(run.tweak({f"pools.{named}": [["slag"]]}).pools.values()) == [(("slag",),)]
    assert bf.load(bf.save(run, "kiln-run.toml")) == run
    assert run.start().apply("end").fight.hero.own[defined] > 0


@pytest.mark.parametrize("is_registered", [False, True])
def test_a_dungeon_finds_it(dungeon, spellings, is_registered):
    defined, named = spellings
    if is_registered:
        bf.raid.register_monster(defined, defense=3)
        bf.raid.register_reward_rule(defined, lambda game: 7)
        dungeon = dungeon.tweak({"economy.reward_rule": named, "registered": [named]})
    else:
        dungeon = dungeon.tweak({f"monsters.{defined}": {"defense": 3}})
    game = dungeon.tweak({"path.1.monster": named}).start().apply("remove 1 monster")
    assert game.apply(f"hire {named} 1").path[1].monster == defined


def test_a_file_that_has_both_opens_whole_with_a_warning(folder):
    for old, new in (("scout", COMPOSED), ("striker", DECOMPOSED)):
        edit(folder / "standard.toml", f"archetypes.{old}", f'archetypes."{new}"')
        renamed(folder / "ford.toml", old, new)
    ford, text = bf.load("ford.toml"), (folder / "standard.toml").read_text(encoding="utf-8")
    assert [ford.start().unit(name).speed for name in ("w4", "r1")] == [5, 3]
    assert [each.rule for each in ford.warnings()] == ["lookalike_ids"]
    assert bf.save(ford.catalog, "standard.toml").read_text(encoding="utf-8") == text


def test_the_studio_adds_no_lookalike(hunt, spellings):
    with pytest.raises(bf.BattleForgeError, match="already has"):
        Edits().add(hunt, ("catalog", "weapons"), spellings[1])
