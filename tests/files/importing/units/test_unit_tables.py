import datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import battleforge as bf

pytestmark = pytest.mark.usefixtures("folder")

HEAD = "Name,HP,Attack,Defense,Speed"
TABLE = f"""{HEAD},Notes
Knight,10-14,3,4,2,Tough
Éclaireur léger,6,2-4,1,5,"Fast, frail
and hard to see"
"""
UNITS = {
    "knight": ((10, 14), (3, 3), (4, 4), (2, 2)),
    "éclaireur_léger": ((6, 6), (2, 4), (1, 1), (5, 5)),
}


def imported(content, name="units.csv", **options):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return bf.imports.unit_table(name, **options)


def units(result):
    base = bf.load("standard").archetypes
    return {
        name: (unit.health, unit.attack, unit.defense, unit.speed)
        for name, unit in result.design.archetypes.items()
        if unit != base.get(name)
    }


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("units.xlsx")
    return "units.xlsx"


def test_a_table_becomes_a_catalog_that_extends_its_base():
    result = imported(TABLE, base="skirmish.toml")
    assert result.design.archetypes["éclaireur_léger"].notes == "Fast, frail\nand hard to see"
    assert (result.design.id, result.design.validate()) == ("units", [])
    assert result.design.weapons == bf.load("skirmish.toml").weapons
    text = bf.save(result.design, "mine.toml").read_text(encoding="utf-8")
    assert 'extends = "skirmish.toml"' in text
    assert "terrain" not in text
    assert bf.load("mine.toml") == result.design


@pytest.mark.parametrize(
    "content",
    [
        TABLE.encode("utf-8-sig"),
        TABLE.encode("cp1252"),
        TABLE.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        TABLE.replace(",", ";").replace(";6;", ";6,0;"),
        "sep=;\n" + TABLE.replace(",", ";"),
        TABLE.replace("\n", "\r"),
        TABLE.upper(),
        TABLE.replace(",", " , ").replace('see"', 'see"  '),
        TABLE.replace(",3,4,", ",3.0,4.00,").replace("10-14", "10 \N{EN DASH} 14"),
        TABLE.replace("2-4", "2 to 4").replace("Tough\n", "Tough\n\n,,,,,\n  \n"),
        'Units, by name\n"Version 3; draft"\n\n' + TABLE,
        TABLE.replace("É", "E\u0301"),
        TABLE.replace("Tough\n", f"Tough\n{HEAD},Notes\n"),
        TABLE.replace(HEAD, "Unit,Health (HP),ATK,Armor,Move (tiles)"),
        TABLE.replace(HEAD, "Unit,Wounds,ATK,Armor,Move"),
        TABLE.replace(HEAD, "unit,Max Life,atk,defence,speed"),
        "Speed,Defense,Min atk,Atk (max),hp_max,hp_min,Name\n"
        "2,4,3,3,14,10,Knight\n5,1,2,4,6,6,Éclaireur léger",
        "Name,Health,,Attack,Defense,Speed\n,min,max,,,\n"
        "Knight,10,14,3,4,2\nÉclaireur léger,6,6,2-4,1,5",
    ],
    ids=range(18),
)
def test_every_way_of_saving_it_gives_the_same_units(content):
    assert units(imported(content)) == UNITS


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("cp1251", ["рыцарь", "лучник", "волшебник"]), ("cp932", ["騎士", "ゴブリン", "弓兵"])],
)
def test_another_regions_windows_encoding_is_named_in_the_notes(encoding, names):
    content = "\n".join([HEAD, *(f"{name},1,1,1,1" for name in names)]).encode(encoding)
    found, told = imported(content), imported(content, encoding=encoding)
    assert [*units(found)] == [*units(told)] == names
    assert any(f"which gives {names[0]!r}" in note for note in found.notes)
    with pytest.raises(bf.FileFormatError, match="is not utf-8 text"):
        imported(content, encoding="utf-8")


def test_names_in_any_script_stay_whole_and_apart():
    names = ["योद्धा", "فارس", "🐉", "orc+1", "orc-1", "=1+1"]
    result = imported("\n".join([HEAD, *(f"{name},1,1,1,1" for name in names)]))
    assert [*bf.load(bf.save(result.design, "mine.toml")).archetypes][4:] == names


def test_other_headings_are_named():
    table = "Who,W,Attack,Str,T,M lo,M hi\nOrc,3,9,4,5,1,2"
    columns = {"name": "who", "HP": "w", "attack": "str", "defense": "T"}
    result = imported(table, columns=columns | {"speed_min": "m lo", "speed_max": "M hi"})
    assert units(result) == {"orc": ((3, 3), (4, 4), (5, 5), (1, 2))}
    assert "Ignored 1 column: C (Attack)." in result.notes
    pair = imported("name,w min,w max,atk,def,spd\nOrc,3,5,1,1,1", columns={"health": "w"})
    assert units(pair)["orc"][0] == (3, 5)


BAD = f"""Our units
{HEAD}
Knight,10,3,4,2
knight ,11,3,4,2

Thief,,2.5,1,5
Ogre,14-Oct,6,2,1
Imp,3,1,1,4
"""


def test_all_bad_rows_come_at_once_or_are_left_out():
    with pytest.raises(bf.FileFormatError, match="has 4 problems") as error:
        imported(BAD)
    result = imported(BAD, skip_bad_rows=True)
    assert [*units(result)] == ["knight", "imp"]
    assert "Left out 3 rows" in repr(result)
    for text in (str(error.value), repr(result)):
        assert "row 4, column A (Name): 'knight' is also the name in row 3" in text
        assert "row 6, column B (HP): the health is missing" in text
        assert "row 6, column C (Attack): 2.5 is not a whole number. Write 2 or 3" in text
        assert "row 7, column B (HP): 14-Oct is a date" in text


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        *((date, "is a date") for date in ("Oct-14", "10/14/2026", "2026-10-14", "14. Okt")),
        ("46309", "may be a date"),
        ("14-10", "runs backwards. Write 10-14"),
        ("0", "must be from 1 to 10,000"),
        ("-3", "must be from 1"),
        ("1.000", "may mean 1 or 1000"),
        ("2²", "not a number"),
        ("NaN", "not a number"),
        ("1.5-3", "1.5 is not a whole"),
        ("9" * 5000, "over 30 digits"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_stat(cell, message):
    with pytest.raises(bf.FileFormatError, match=rf"row 2, column B \(HP\): .*{message}"):
        imported(f"{HEAD}\nOrc,{cell},1,1,1", skip_bad_rows=True)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        (HEAD, {}, "headings but no unit"),
        ("Name,Orc\nHP,1\nAtk,1\nDef,1\nMove,1", {}, "Transpose"),
        (f"{HEAD}\nName,Attack,HP,Defense,Speed", {"skip_bad_rows": True}, "row 2 starts a second"),
        (f"{HEAD}\nCavalry\nOrc,1,1,1,1", {}, r"csv: row 2 \('Cavalry'\) has no stats"),
        ("Name;W;Atk;Def;Move\nOrc;1;1;1;1", {}, "--column health=HEADING.*'W'"),
        ("Title\nA;B;C\n1;2;3", {}, "The headings found are 'A', 'B' and 'C'"),
        (f"{HEAD},Armor\nOrc,1,1,1,1,1", {}, r"D \(Defense\) and F \(Armor\) could each be"),
        (f"{HEAD},Min HP\nOrc,1,1,1,1,1", {}, "health takes one column, or a min and a max"),
        ("name,hp min,hp max,atk,def,spd\nOrc,5,3,1,1,1", {}, "5 and 3 are not in rising"),
        (f"{HEAD}\nOrc,2,5,1,1,1", {}, "row 2, column F: the row has more cells"),
        (
            f'{HEAD}\nImp,1,1,1,1\n"Orc,1,1,1,1\nElf,1,1,1,1',
            {},
            "line 3, a cell opens with a quote",
        ),
        (TABLE, {"columns": {"health": "hpp"}}, "Did you mean 'HP'"),
        (TABLE, {"columns": {"helth": "hp"}}, "Did you mean 'health'"),
        (TABLE, {"base": "jaw-worm"}, "must be a tactics catalog"),
        (TABLE, {"encoding": "latin-99"}, "is no encoding"),
        (TABLE, {"sheet": "a"}, "--sheet is for"),
        (HEAD + "\nOrc,1,1,1,1" * 2001, {}, "at most 2,000"),
        (HEAD + "," * 250_001, {}, "250,000 cells"),
        (f"{HEAD}\n" + "x" * 200_000, {}, "line 2, a cell has over 131,072 letters"),
    ],
    ids=range(20),
)
def test_a_table_that_cannot_be_read_says_why(content, options, message):
    with pytest.raises(bf.BattleForgeError, match=message):
        imported(content, **options)


def test_a_unit_of_the_base_keeps_what_the_table_lacks():
    striker = imported("Name,Attack\nStriker,7-9").design.archetypes["striker"]
    assert striker == bf.load("standard").archetypes["striker"].model_copy(
        update={"attack": (7, 9)}
    )
    with pytest.raises(
        bf.FileFormatError, match="no column gives the health, defense or speed of orc"
    ):
        imported("Name,Attack\nStriker,7-9\nOrc,3")


def test_an_unchanged_range_keeps_its_default(standard):
    base = standard.tweak(
        {"archetypes.scout.health": [4, 4, 7], "archetypes.scout.speed": [4, 4, 6]}
    )
    scout = imported("Name,HP,Move\nScout,4-7,5-9", base=base).design.archetypes["scout"]
    assert (scout.health, scout.speed) == ((4, 4, 7), (5, 9))


def test_a_row_swallowed_by_ditto_marks_is_pointed_out():
    result = imported(f'{HEAD},Notes\nOrc,1,1,1,1,"\nElf,2,2,2,2,"')
    assert "row 2 holds what looks like another row, 'Elf,2,2,2,2,'" in repr(result)


def test_a_hidden_sheet_is_read_only_by_name():
    head = HEAD.split(",")
    book = openpyxl.load_workbook(
        workbook(Old=[head, ["a", 1, 1, 1, 1]], New=[head, ["b", 1, 1, 1, 1]])
    )
    book["Old"].sheet_state = "hidden"
    book.save("units.xlsx")
    assert [*units(bf.imports.unit_table("units.xlsx"))] == ["b"]
    assert [*units(bf.imports.unit_table("units.xlsx", sheet="Old"))] == ["a"]


def test_a_total_is_no_unit():
    result = imported(TABLE + "Total,16,5,5,7")
    assert units(result) == UNITS
    assert "Left out row 4, 'Total'" in repr(result)


def test_abilities_are_taken_if_the_base_has_them_all():
    table = f'{HEAD},Abilities\nPriest,1,1,1,1,"Heal, Rally"\nOrc,1,1,1,1,'
    assert imported(table + "N/A").design.archetypes["priest"].abilities == ("heal", "buff")
    result = imported(table + "Smashes things")
    assert result.design.archetypes["priest"].abilities == ()
    assert "Imported no abilities, because of row 3, column F" in repr(result)
    with pytest.raises(bf.FileFormatError, match="standard has no ability 'Smash'"):
        imported(table + "Smash", columns={"abilities": "abilities"})


def test_a_workbook_is_searched_for_the_table():
    head = [None, *HEAD.split(",")]
    path = workbook(
        Readme=[["Unit", "designs"]],
        Humans=[["Title"], [], head, [None, "Knight", "10-14", 3.0, "4", 2]],
        Orcs=[head, [None, 300, datetime.datetime(2026, 10, 14), 1, 1, 1]],
    )
    result = bf.imports.unit_table(path)
    assert units(result) == {"knight": UNITS["knight"]}
    assert "Read the sheet 'Humans', and not 'Readme' or 'Orcs'" in repr(result)
    with pytest.raises(
        bf.FileFormatError, match=r"'Orcs': row 2, column C \(HP\): 2026-10-14 is a"
    ):
        bf.imports.unit_table(path, sheet="orcs")


def test_a_dataframe_and_a_catalogs_own_table():
    imported(TABLE)
    assert units(bf.imports.unit_table(pd.read_csv("units.csv", index_col="Name"))) == UNITS
    adepts = bf.load("adepts")
    again = bf.imports.unit_table(adepts.tables()["archetypes"], adepts)
    assert again.design.archetypes == adepts.archetypes


@pytest.mark.parametrize("stats", ["9,4,2,3", ",,,"])
def test_a_unit_over_two_rows_gets_the_weapons_of_both(tmp_path, stats):
    path = tmp_path / "units.csv"
    path.write_text(f"name,hp,atk,def,move,weapon\nOrc,9,4,2,3,sword\nOrc,{stats},bow\n")
    imported = bf.imports.unit_table(path, "skirmish")
    assert imported.design.archetypes["orc"].weapons == ("sword", "bow")
    assert "Gave the kit in row 3 to the same unit above." in imported.notes
