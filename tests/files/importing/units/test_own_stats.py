"""A unit table's other columns as own stats, and a table of weapons beside it."""

import csv
import datetime
import shutil
from pathlib import Path

import pandas as pd
import pytest

import battleforge as bf
from tests.files.importing.support import INPUTS, command, run_import
from tests.files.importing.tiled.maps import tmx, xml_layer
from tests.files.importing.units.test_unit_tables import HEAD, imported, workbook
from tests.support import FIXTURES, arena, edit, unit

pytestmark = pytest.mark.usefixtures("folder")

UNITS, WEAPONS = INPUTS / "tactics-units.csv", INPUTS / "tactics-weapons.csv"
STRIKE = """if chance(weapon.hit):
    damage = d(weapon.damage_dice, weapon.damage_sides) + weapon.damage_plus - target.armour
"""


def with_column(heading, cells, **options):
    """Of a table that has a unit for each cell."""
    stats = {"Name": [f"u{at}" for at in range(len(cells))], "HP": 9, "Atk": 1, "Def": 0, "Move": 3}
    table = pd.DataFrame(stats)
    table.insert(5, heading, pd.Series(cells, dtype=object), allow_duplicates=True)
    return bf.imports.unit_table(table, **{"own_stats": True} | options)


def own(result):
    """Each stat's value for each imported unit."""
    catalog = result.design
    units = [catalog.own_stats("unit", name) for name in catalog.archetypes if name[0] == "u"]
    return {stat: [each[stat] for each in units] for stat in catalog.stats.unit}


def cells_of(path):
    return list(csv.reader(path.read_text(encoding="utf-8").splitlines()))


def test_from_two_sheets_to_a_match_and_back_for_more():
    workbook(Units=cells_of(UNITS), Weapons=cells_of(WEAPONS))
    assert "use --own-combat" in run_import("units.xlsx").output
    (option,) = run_import("units.xlsx", "--own-combat").advice("--weapons")[:1]
    run = run_import("units.xlsx", "--own-combat", option)
    assert "every strike deals 1" in run.output
    assert "Warning" not in run.output
    assert [*run.design.archetypes] == ["knight", "archer", "wyvern_rider", "pyromancer"]
    assert "# weapon has hit, damage_dice," in run.design.combat.strike

    reach = "weapon.range_min <= distance <= weapon.range_max"
    mine = run.design.tweak({"combat.strike": STRIKE, "combat.reach": reach})
    bf.save(mine, "out.toml")
    field = tmx(xml_layer([[1] * 8] * 8))
    assert (
        command(
            "import", field, "--base", "out.toml", "--terrain", "1=open", "-o", "field.toml"
        ).code
        == 0
    )
    battle = bf.load("field.toml")
    match = battle.start()
    assert battle.validate() == []
    assert {each.weapons for each in match.units} >= {("lance", "short_sword"), ("longbow",)}
    pair = [unit("a", "archer", 0, 0)], [unit("p", "pyromancer", 0, 3)]
    duel = arena(*pair).tweak({"catalog": mine.tweak({"rules.team_size": [1, 1]})}).start()
    # 70% to hit with 2d4, on no armour.
    assert duel.odds("attack a p longbow").dealt == pytest.approx(0.7 * 5)

    shutil.copy(WEAPONS, "weapons.csv")
    edit(Path("weapons.csv"), "70%,2d4,2-4", "60%,3d4,2")
    again = run_import(UNITS, "--base", "out.toml", "--weapons", "weapons.csv").design
    changes = {"hit": 60, "damage_dice": 3, "range_max": 2}
    assert again == mine.tweak({f"weapons.longbow.{key}": n for key, n in changes.items()})


def test_a_file_a_sheet_and_a_dataframe_give_the_same_weapons():
    book = workbook(Arms=[["Our arms"], [], *cells_of(WEAPONS)], Units=cells_of(UNITS))
    from_file = bf.imports.unit_table(UNITS, own_combat=True, weapons=WEAPONS).design
    for table, weapons in [(book, "arms"), (UNITS, pd.read_csv(WEAPONS))]:
        design = bf.imports.unit_table(table, own_combat=True, weapons=weapons).design
        assert design.tweak({"id": from_file.id}) == from_file
    assert from_file.weapon_label("short_sword") == "Short Sword"
    assert from_file.weapons["short_sword"].notes == "Everyone's friend"


def test_without_the_option_other_columns_are_ignored_with_a_pointer():
    result = with_column("Cost", [3], own_stats=False)
    assert own(result) == {}
    assert result.notes[-2:] == (
        "Ignored 1 column: Cost.",
        "To keep such columns as stats of your own, use --own-stats.",
    )


@pytest.mark.parametrize(
    ("cells", "stats", "told"),
    [
        ([3, "-2", "+1", 4.0, "-", None], {"x": [3, -2, 1, 4, 0, 0]}, "an empty cell is 0"),
        (["35%", "-10 %", 0], {"x": [35, -10, 0]}, "35% is 35"),
        (["4+", "3+"], {"x": [4, 3]}, "4+ is 4"),
        (["30 ft.", "5 ft", 10], {"x": [30, 5, 10]}, "30 ft. is 30"),
        (["Yes", "no", True, "n/a", 1], {"x": [True, False, True, False, True]}, "yes or no"),
        (["x", None], {"x": [True, False]}, "an empty cell is no)"),
        ([1, 0], {"x": [1, 0]}, "a number"),
        (["Heavy Foot", "X", "T1", "-"], {"x": ["heavy_foot", "x", "t1", "none"]}, "a word"),
        (["Big, old; big", "Old", "-"], {"x": [("big", "old"), ("old",), ()]}, "a list of words"),
        (["1-2", 3], {"x_min": [1, 3], "x_max": [2, 3]}, "the ends of a range"),
        (
            ["2D6 - 1", "d8", 4],
            {"x_dice": [2, 1, 0], "x_sides": [6, 8, 0], "x_plus": [-1, 0, 4]},
            "d(unit.x_dice, unit.x_sides) + unit.x_plus",
        ),
    ],
)
def test_what_is_made_of_a_column(cells, stats, told):
    result = with_column("X", cells)
    assert repr(own(result)) == repr(stats)  # true is not 1
    assert told in repr(result)
    assert result.design.validate() == []


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([2.5, 11], "row 0: 2.5 is not a whole number. .* --scale x=10 makes them whole"),
        ([0.5, 1.5], "--scale x=100 makes them whole"),
        (["1,000", 2], "1,000 may mean 1 or 1000"),
        (["50%", 0.5], "row 1: 0.5 is not written like '50%'"),
        (["5 ft", "2 m"], "'2 m' is not written like '5 ft'"),
        ([1, 2, "many"], "row 2: 'many' is not a number"),
        (["foot", "fly", 3], "row 2: 3 is not a word like 'foot'"),
        (["yes", "no", "at night"], "'at night' is not yes or no"),
        ([datetime.date(2026, 1, 2), "3-4"], "took a range for one"),
        (["2d6", "1-3"], "'1-3' is no roll"),
        ([20_000], "from -10,000 to 10,000.* --scale x=0.1"),
        (["Fights on until the very end"], "is prose"),
    ],
)
def test_an_unclear_column_is_left_out_with_the_reason_unless_it_is_named(cells, message):
    result = with_column("X", cells)
    assert own(result) == {}
    (note,) = pd.Series(result.notes)[lambda notes: notes.str.contains(message)]
    assert note.startswith("Made no unit stat of column X, because of row")
    with pytest.raises(bf.FileFormatError, match=r"row \d, column X"):
        with_column("X", cells, columns={"x": "X"})


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("Fire res. %", "fire_res"),
        ("Cost (pts)", "cost"),
        ("Terrain", "own_terrain"),
        ("Full health", "own_full_health"),
        ("2nd wind", "own_2nd_wind"),
        ("Speed", "own_speed"),
        ("Class", "class"),
        ("copy", "copy"),
        ("If", "if"),
        ("d6", "d6"),
        ("Défense magique", "défense_magique"),
    ],
)
def test_a_heading_gives_a_name_that_formulas_can_use(heading, name):
    catalog = with_column(heading, [7], own_combat=True).design
    assert catalog.own_stats("unit", "u0") == {name: 7}
    assert catalog.tweak({"combat.strike": f"damage = unit.{name}"}).validate() == []


def test_columns_with_like_headings_stay_apart_when_they_are_imported_again():
    table = f"{HEAD},Res (fire),Res (ice),Tag,Tag\nu,9,1,0,3,1,2,a,b"
    first = imported(table, own_stats=True)
    assert own(first) == {"res_fire": [1], "res_ice": [2], "tag": ["a"], "tag_2": ["b"]}
    for own_stats in (False, True):
        assert imported(table, base=first.design, own_stats=own_stats).design == first.design


def test_the_options_reach_own_stats():
    options = {"columns": {"resist": "R"}, "scale": {"resist": 100}, "defaults": {"resist": 100}}
    result = with_column("R", [0.25, None], **options)
    assert own(result) == {"resist": [25, 100]}
    assert "R: unit.resist, a number (times 100; an empty cell is 100)" in repr(result)
    with pytest.raises(bf.BattleForgeError, match=r"--scale cots=2: .* Did you mean 'cost'"):
        with_column("Cost", [1], scale={"cots": 2})


def test_columns_fill_the_stats_that_the_base_declares():
    table = """Name,HP,Move,Movement,Armour,Leads,Regenerates,Alignment min,Alignment max,Cost
    Troll,40,4,Heavy,Hide,no,2-6,-1,1,9
    Ogre,44,4,,Hide,,6,-1,-1,9"""
    marches = bf.load(FIXTURES / "marches.toml").tweak({"archetypes.ogre.leads": True})
    result = imported(table, base=marches)
    troll, ogre = (result.design.archetypes[name].own for name in ("troll", "ogre"))
    words = {"movement": "heavy", "armour": "hide", "leads": False}
    assert troll == words | {"regenerates": (2, 6), "alignment": (-1, 1)}
    assert not ogre["leads"]  # an empty cell is the default
    assert (result.design.stats, result.design.validate()) == (marches.stats, [])
    assert "Ignored 1 column: J (Cost)." in result.notes
    with pytest.raises(bf.FileFormatError, match=r"row 2, column F \(Leads\): 'often' is not yes"):
        imported(table.replace(",no,", ",often,"), base=marches)


def test_a_catalogs_own_table_comes_back_as_it_was():
    oath = bf.load(FIXTURES / "oath.toml")
    tables = oath.tables()
    result = bf.imports.unit_table(tables["archetypes"], oath, weapons=tables["weapons"])
    assert result.design.tweak({"id": "oath"}) == oath


def test_under_own_combat_an_attack_may_be_dice():
    catalog = imported("Name,HP,Move,Attack,Def\nOrc,9,3,2d6,1", own_combat=True).design
    assert catalog.archetypes["orc"].defense == (1,)
    assert catalog.own_stats("unit", "orc")["own_attack_sides"] == 6


def test_a_units_second_row_cannot_change_a_stat_unseen():
    table = f"{HEAD},Weapon,Damage\nOrc,9,1,0,3,bow,2\nOrc,,,,,sword,5"
    with pytest.raises(bf.FileFormatError, match=r"row 3, column G \(Damage\): row 2 gives"):
        imported(table, base="skirmish", own_stats=True)


ARMED = f'{HEAD},Weapon\nOrc,9,1,0,3,"Crossbow, light"\nElf,9,1,0,3,axe'
ARMS = 'Name,Attack bonus,Range,S,To hit,Cost\nAxe,+2,-,-,-,1\n"Crossbow, light",,6,4,4+,2\n'


def armed(weapons=ARMS, units=ARMED, **options):
    Path("arms.csv").write_text(weapons, encoding="utf-8")
    return imported(units, weapons="arms.csv", **{"columns": {"weapon.strength": "S"}} | options)


def test_without_own_combat_they_are_skirmish_weapons():
    catalog = (result := armed()).design
    assert [each.to_data(defaults=False) for each in catalog.weapons.values()] == [
        {"label": "Axe", "kind": "melee", "attack_bonus": 2},
        {"label": "Crossbow, light", "kind": "missile", "range": 6, "strength": 4, "to_hit": 4},
    ]
    assert catalog.archetypes["orc"].weapons == ("crossbow,_light",)
    assert (catalog.rules.skirmish, catalog.validate()) == (True, [])
    assert "Ignored 1 column of the weapons: F (Cost)." in result.notes
    assert armed(own_stats=True).design.own_stats("weapon", "axe") == {"cost": 1}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"units": ARMED.replace("axe", "ax")},
            "row 3, .* of weapons has no weapon 'ax'. .* 'axe'",
        ),
        ({"weapons": ARMS + "axe,1,,,,1"}, r"arms.csv: row 4, .* --column weapon.name=HEADING"),
        ({"weapons": ARMS + "Polearms"}, r"row 4 \('Polearms'\) has no stats"),
        ({"weapons": ARMS + "Sling,,4,1,5,1,2"}, "row 4, column G: the row has more cells"),
        ({"weapons": ARMS.replace("4+", "80%")}, "(?s)cannot be 80.*--own-combat"),
        ({"weapons": ARMS.replace("+2,-,-", "+2,-,3")}, "row 2: `strength` is for a missile"),
        ({"weapons": ARMS.replace("Name", "Item")}, "no column gives the weapons' names"),
        (
            {"weapons": "Name,Hit\nAxe,80", "columns": {}},
            "no column gives a skirmish.*--own-combat",
        ),
        ({"weapons": "Name,S,Range"}, "has headings but no weapon"),
        ({"weapons": ""}, "arms.csv is empty"),
        ({"columns": {"weapon.strength": "Str"}}, "--column weapon.strength=Str: no column has"),
    ],
)
def test_a_mistake_in_the_weapons_names_its_place(options, message):
    with pytest.raises(bf.BattleForgeError, match=message):
        armed(**options)


def test_bad_weapons_can_be_skipped_and_unused_ones_are_told():
    result = armed(ARMS + "Polearms", f"{HEAD}\nOrc,9,1,0,3", skip_bad_rows=True)
    assert [*result.design.weapons] == ["axe", "crossbow,_light"]
    assert "Left out 1 row of the weapons" in repr(result)
    assert "No column says which weapons a unit has" in repr(result)


def test_weapons_that_lead_nowhere():
    book = workbook(Units=cells_of(UNITS), Arms=cells_of(WEAPONS))
    for weapons, message in [("Arm", "Did you mean 'Arms'"), (book, "holds the units")]:
        assert message in run_import(book, "--own-combat", "--weapons", weapons).output
    assert "lost.csv" in run_import(book, "--own-combat", "--weapons", "lost.csv").output
    assert "leave out --own-stats" in run_import(tmx(xml_layer([[1]])), "--own-stats").output


def test_full_width_letters_and_exponents_mean_what_plain_ones_do():
    result = with_column("Cost\uff08gold\uff09", ["1.2E+02", "8E+01", "n/a"])
    assert own(result) == {"cost": [120, 80, 0]}
    assert "unit.cost, a number (n/a is 0)" in "\n".join(result.notes)
    result = with_column("Gait", ["Foot", "\uff26\uff4f\uff4f\uff54"])
    assert own(result) == {"gait": ["foot", "foot"]}
