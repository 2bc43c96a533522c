"""Unit tables as designers keep them. Each piece of advice is tested by following it."""

import csv
import re
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import battleforge as bf
from tests.files.importing.support import INPUTS, run_import
from tests.files.importing.units.test_unit_tables import HEAD, imported, workbook
from tests.files.sheets.test_workbooks import in_excel, repacked

pytestmark = pytest.mark.usefixtures("folder")

STATS = ("health", "attack", "defense", "speed")


def stats(catalog):
    """The usual values of the units that a table added or changed."""
    base = bf.load("skirmish" if catalog.rules.skirmish else "standard").archetypes
    return {
        name: tuple(unit.bounds(stat).default for stat in STATS)
        for name, unit in catalog.archetypes.items()
        if unit != base.get(name)
    }


def table(text):
    Path("units.csv").write_text(text, encoding="utf-8")
    return "units.csv"


def edited(rows, change):
    book = openpyxl.load_workbook(workbook(Units=rows))
    change(book["Units"])
    book.save("units.xlsx")
    return bf.imports.unit_table("units.xlsx")


def test_movement_comes_before_a_speed_that_is_initiative():
    source = INPUTS / "speed-from-wrong-column/a.csv"
    run = run_import(source)
    assert stats(run.design) == {"moss_duelist": (18, 7, 3, 4), "dune_rider": (22, 8, 5, 8)}
    assert "speed from F (Mov)" in run.output
    assert "Ignored 1 column: D (Spd)" in run.output
    assert stats(run_import(source, "--column", "speed=Spd").design)["dune_rider"][3] == 6


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("Def,Speed,Move", "2,9,4"),
        ("Def,Spd,Mov min,Mov max", "2,9,3,5"),
        ("Def,Speed,Move", "2,4,Tackle"),
        ("Armor,Defense,Speed", "leather,2,4"),
    ],
)
def test_the_column_that_holds_the_stat_is_taken(headings, cells):
    found = imported(f"Name,HP,Atk,{headings}\nOrc,8,3,{cells}")
    assert stats(found.design) == {"orc": (8, 3, 2, 4)}


def test_a_default_stands_for_a_missing_column():
    source = INPUTS / "no-default-for-missing-stat/a.csv"
    run = run_import(source, *run_import(source).advice("--default"))
    assert stats(run.design) == {"gloom_moth": (12, 3, 0, 3), "tin_warden": (30, 5, 0, 3)}
    assert "Gave every unit the default speed, 3." in run.output
    moth = bf.imports.unit_table(source, defaults={"armor": 1, "speed": "2-4"}).design
    assert moth.archetypes["gloom_moth"].speed == (2, 4)


@pytest.mark.parametrize(("cells", "defenses"), [(("5", ""), [5, 0]), (("mail", "hide"), [0, 0])])
def test_a_default_stands_for_empty_cells_and_for_a_column_of_words(cells, defenses):
    source = table(f"{HEAD}\nOrc,8,3,{cells[0]},4\nImp,2,1,{cells[1]},5")
    run = run_import(source, *run_import(source).advice("--default"))
    assert [unit[2] for unit in stats(run.design).values()] == defenses


def test_a_missing_column_is_one_problem_even_if_the_base_has_a_unit():
    source = INPUTS / "missing-column-flood/a.csv"
    run = run_import(source)
    assert run.output.count("no column gives") == 1
    assert "'Name', 'HP', 'Damage', 'Armor' and 'Move'" in run.output
    assert run.advice("--column") == [["--column", "attack=HEADING"]]
    named = run_import(source, "--column", "attack=Damage").design
    assert [unit[1] for unit in stats(named).values()] == [2, 3, 2, 1]
    assert len(stats(run_import(source, *run.advice("--default")).design)) == 4
    assert [*stats(run_import(source, "--skip-bad-rows").design)] == ["scout"]


def test_a_column_that_is_wrong_throughout_is_one_problem():
    rows = "".join(f"\nu{number},8,3,1,{number}.5" for number in range(30))
    output = run_import(table(HEAD + rows)).output
    assert output.count("is not a whole number") == 1
    assert "29 more cells of this column" in output


def test_a_repeated_heading_is_chosen_by_its_letter():
    source = INPUTS / "repeated-heading-dead-end/a.csv"
    advice = run_import(source).advice("--column")
    assert stats(run_import(source, *advice[::2]).design) == {"lamp_squire": (18, 5, 3, 4)}
    assert stats(run_import(source, *advice[1::2]).design) == {"lamp_squire": (70, 40, 25, 4)}


def test_a_heading_comes_before_a_letter_and_the_advice_knows_it():
    source = table("Name,HP,HP,B,Def,Move\nOrc,8,70,3,1,4\nName,HP,HP,B,Def,Move")
    advice = run_import(source, "--column", "attack=B").advice("--column")
    assert advice == [["--column", "health=B:B"], ["--column", "health=C"]]
    run = run_import(source, "--column", "attack=B", advice[0])
    assert stats(run.design) == {"orc": (8, 3, 1, 4)}


def test_every_column_by_its_letter():
    letters = dict(zip(("name", *STATS), "abcde", strict=True))
    found = imported("Unsere Einheiten\n,LP,Angriff,Schutz,Zug\nOrk,8,3,1,4", columns=letters)
    assert stats(found.design) == {"ork": (8, 3, 1, 4)}
    with pytest.raises(bf.FileFormatError, match="holds no headings"):
        imported("Ork,8,3,1,4\nElf,5,2,0,5", columns=letters)
    frame = pd.DataFrame([["Orc", 8, 70, 3, 1, 4]], columns=["Name", "HP", *HEAD.split(",")[1:]])
    assert stats(bf.imports.unit_table(frame, columns={"health": "C"}).design)["orc"][0] == 70


def test_a_dataframe_without_headings_is_named_by_its_numbers():
    frame = pd.DataFrame([["Orc", 8, 3, 1, 4], ["Imp", 2, 1, 0, 5]])
    found = bf.imports.unit_table(frame, columns={k: n for n, k in enumerate(("name", *STATS))})
    assert stats(found.design) == {"orc": (8, 3, 1, 4), "imp": (2, 1, 0, 5)}


def test_decimals_can_be_scaled_or_rounded():
    source = INPUTS / "advice-below-floor/a.csv"
    whole, rounded = run_import(source).advice("--scale")
    assert stats(run_import(source, whole).design) == {"mud_cart": (20, 2, 3, 3)}
    run = run_import(source, rounded)
    assert stats(run.design) == {"mud_cart": (20, 2, 3, 1)}
    assert "rounded 1 number" in run.output
    assert stats(bf.imports.unit_table(source, scale={"speed": 10}).design)["mud_cart"][3] == 6


@pytest.mark.parametrize("stat", range(4))
@pytest.mark.parametrize("cell", ["0.3", "0.6", "2.5", "0.3333", "9999.5", "25000", "0.5-1.5"])
def test_every_advised_number_and_scale_is_accepted(stat, cell):
    def source(value):
        return f"{HEAD}\nOrc," + ",".join(value if at == stat else "2" for at in range(4))

    with pytest.raises(bf.FileFormatError) as error:
        imported(source(cell))
    numbers = re.findall(r"(?:Write|\d or) (\d+)", str(error.value)) * ("-" not in cell)
    factors = re.findall(r"--scale \w+=([\d.]+)", str(error.value))
    assert factors
    for number in numbers:
        assert stats(imported(source(number)).design)["orc"][stat] == int(number)
    for factor in factors:
        assert imported(source(cell), scale={STATS[stat]: float(factor)}).design.validate() == []


def test_a_catalog_workbook_never_advises_a_zero():
    with in_excel("standard") as book:
        book["terrain"]["C2"] = 0.6
    with pytest.raises(bf.FileFormatError, match=r"0\.6 is not a whole number\. Write 1\."):
        bf.load("mine.xlsx")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"defaults": {"sped": 1}}, "--default sped=1: .*Did you mean 'speed'"),
        ({"defaults": {"health": 0}}, "--default health=0: health must be from 1"),
        ({"defaults": 4}, "defaults is a dict"),
        ({"scale": {"speed": "x"}}, "--scale speed=x: multiply by a number above 0"),
        ({"scale": {"speed": float("nan")}}, "above 0"),
        ({"scale": {"health": 0.01}}, r"must be from 1 to 10,000, not 0 \(8 times 0.01\)"),
    ],
)
def test_a_bad_default_or_scale(options, message):
    with pytest.raises(bf.BattleForgeError, match=message):
        imported(f"{HEAD}\nOrc,8,3,1,4", **options)


def test_a_unit_that_cannot_move():
    catalog = run_import(INPUTS / "immobile-unit/a.csv").design
    assert (stats(catalog)["thorn_tower"], catalog.validate()) == ((25, 5, 4, 0), [])
    dashed = imported(f"{HEAD}\nWall,25,\N{EN DASH},4,-").design
    assert stats(dashed) == {"wall": (25, 0, 4, 0)}
    with pytest.raises(bf.FileFormatError, match="'-' is not a number"):
        imported(f"{HEAD}\nGhost,-,1,1,1")


def test_rows_that_sum_up_are_left_out():
    run = run_import(INPUTS / "summary-rows/subtotal.csv")
    assert [*stats(run.design)] == ["orc", "ogre"]
    assert run.output.count("as it sums up the others") == 6


ORCS = f"{HEAD}\nOrc,5,1,1,2\nOgre,9,2,0,1\n"


@pytest.mark.parametrize(
    "more",
    [
        ",14,3,1,3",
        "Orcs total,14,,,",
        "Orc average,7,1.5,0.5,1.5",
        "Orcs total,14,3,1,3\nImp,2,1,0,4\nImps total,2,1,0,4\nArmy total,16,4,1,7",
    ],
)
def test_other_summaries(more):
    assert [*stats(imported(ORCS + more).design)] == ["orc", "ogre", *["imp"] * ("Imp" in more)]


@pytest.mark.parametrize(
    ("row", "doubt"),
    [
        ("Итого,14,3,1,3", "but it is the sum of those above it"),
        ("Total Eclipse,9,9,1,1", "but it is named like a total"),
        ("Mean Ogre,12,4,1,1", None),
    ],
)
def test_a_row_in_doubt_is_kept_and_pointed_out(row, doubt):
    found = imported(ORCS + row)
    assert len(stats(found.design)) == 3
    assert doubt in repr(found) if doubt else "Took row" not in repr(found)


def test_every_cell_of_a_merged_range_has_its_value():
    run = run_import(INPUTS / "merged-cell/a.xlsx")
    assert stats(run.design) == {"flint_pike": (9, 3, 1, 4), "flint_bow": (7, 3, 0, 4)}
    assert bf.load(INPUTS / "merged-cell/cat_merged.xlsx").terrain["rough"].move_cost == 2


ORC, HEADINGS = ["Orc", 8, 3, 3, 4], HEAD.split(",")


@pytest.mark.parametrize(
    ("rows", "ranges"),
    [
        ([["Unit"], HEADINGS, ORC], "A1:XFD1"),
        ([HEADINGS, ORC], "C2:D2"),
        ([HEADINGS, ORC], "E2:E900"),
        ([HEADINGS, [], ORC], "A1:A2 B1:B2 C1:C2 D1:D2 E1:E2 A3:A4 B3:B4"),
        ([["Name", None, *HEADINGS[1:]], ["Orc", None, *ORC[1:]]], "A1:B1 A2:B2"),
        ([["Name", "Stats"], [None, *HEADINGS[1:]], ORC], "A1:A2 B1:E1"),
        (
            [["Name", "HP", None, *HEADINGS[2:]], [None, "min", "max"], ["Orc", 7, 9, 3, 3, 4]],
            "A1:A2 B1:C1 D1:D2 E1:E2 F1:F2",
        ),
    ],
    ids=["title", "across", "past the end", "double rows", "double column", "group", "min and max"],
)
def test_merging_for_looks_changes_nothing(rows, ranges):
    found = edited(rows, lambda sheet: [*map(sheet.merge_cells, ranges.split())])
    assert stats(found.design) == {"orc": (8, 3, 3, 4)}


def test_a_formula_that_was_never_calculated_is_not_taken_for_zero():
    run = run_import(INPUTS / "uncalculated-formula/xlsxwriter_formula.xlsx")
    assert run.code == 2
    assert "row 2, column D (Defense): this formula has no result yet" in run.output


def test_formulas_as_libreoffice_saves_them():
    """They give numbers, a true 0, names, a range, an empty text and a total."""
    run = run_import(INPUTS / "saved-by-libreoffice.xlsx", "--base", "skirmish")
    assert stats(run.design) == {
        "reed_slinger": (6, 1, 0, 4),
        "hedge_cutter": (8, 4, 1, 3),
        "bog_troll": (12, 6, 4, 3),
    }
    weapons = [run.design.archetypes[name].weapons for name in stats(run.design)]
    assert weapons == [("bow",), ("sword",), ()]
    assert "Read 1 hidden row of the sheet 'Units': 4." in run.output


def test_a_zero_counts_once_the_workbook_is_calculated():
    path = Path("a.xlsx")
    path.write_bytes((INPUTS / "uncalculated-formula/xlsxwriter_formula.xlsx").read_bytes())
    part, flag = "xl/workbook.xml", b' fullCalcOnLoad="1"'
    repacked(path, lambda parts: parts.update({part: parts[part].replace(flag, b"")}))
    assert stats(bf.imports.unit_table(path).design) == {"ogre": (10, 4, 0, 2)}


def test_a_percentage_counts_as_it_is_shown():
    run = run_import(INPUTS / "percent-cell/percent.xlsx")
    assert stats(run.design) == {"ogre": (10, 3, 100, 2), "imp": (10, 3, 0, 2)}
    assert "100% is 100" in run.output
    assert stats(imported(f"{HEAD}\nOgre,10,3,35 %,2").design) == {"ogre": (10, 3, 35, 2)}


@pytest.mark.parametrize(("value", "style"), [(0.07, "0.0%"), (7, '0"%"'), (7, r"0\%")])
def test_only_a_true_percent_format_multiplies(value, style):
    rows = [HEADINGS, ["Orc", 8, 3, value, 4]]
    found = edited(rows, lambda sheet: setattr(sheet["D2"], "number_format", style))
    assert stats(found.design)["orc"][2] == 7


def test_a_percentage_in_a_catalog_workbook_is_named():
    with in_excel("standard") as book:
        book["terrain"]["D3"].number_format = "0%"
    with pytest.raises(bf.FileFormatError, match=r"row 3, column D .*100% is a percentage"):
        bf.load("mine.xlsx")


def test_what_is_hidden_and_read_gets_a_note():
    def hide(sheet):
        sheet.row_dimensions[3].hidden = sheet.row_dimensions[4].hidden = True
        sheet.column_dimensions["C"].hidden = sheet.column_dimensions["F"].hidden = True

    found = edited([[*HEADINGS, "Cost"], ORC, ["Imp", 2, 1, 0, 5], ["Total", 10]], hide)
    assert [note for note in found.notes if "hidden" in note] == [
        "Read 1 hidden row of the sheet 'Units': 3.",
        "Read 1 hidden column of the sheet 'Units': C.",
    ]
    with in_excel("standard") as book:
        book["archetypes"].row_dimensions[2].hidden = True
    assert "1 hidden row of the sheet 'archetypes': 2." in run_import("mine.xlsx").output


@pytest.mark.parametrize("separator", ",;\t|")
def test_a_csv_cell_comes_in_as_it_was_written(separator):
    note = f'"Big" {separator} 6" \nand "slow" {separator}'
    with Path("units.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([[*HEADINGS, "Notes"], [*ORC, note + "."]])
    assert bf.imports.unit_table("units.csv").design.archetypes["orc"].notes == note + "."


def test_weapons_in_several_columns_and_the_base_that_has_them():
    source = table(f"{HEAD},Weapon 1,Weapon 2,Ranged weapon\nOrc,8,3,1,4,Sword,-,Bow")
    run = run_import(source)
    assert run.design.archetypes["orc"].weapons == ()
    armed = run_import(source, run.advice("--base")[0]).design
    assert armed.archetypes["orc"].weapons == ("sword", "bow")


def test_weapons_that_do_nothing_or_are_unknown_are_pointed_out():
    peaceful = bf.load("skirmish").tweak({"rules.skirmish": False})
    text = f"{HEAD},Weapons\nOrc,8,3,1,4,sword"
    assert "Warning: rules.skirmish is false" in repr(imported(text, base=peaceful))
    found = imported(f"{text}\nImp,2,1,0,5,sord\nElf,5,2,0,5,sling", base="skirmish")
    assert "no weapon 'sord' or 'sling'. Did you mean 'sword'?" in repr(found)


def test_a_stat_of_one_number_survives_its_own_table(standard):
    base = standard.tweak({"archetypes.wall": dict(zip(STATS, (9, 0, 3, 0), strict=True))})
    again = bf.imports.unit_table(base.tables()["archetypes"], base)
    assert again.design.archetypes == base.archetypes
