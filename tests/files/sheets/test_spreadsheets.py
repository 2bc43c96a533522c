import csv
import math

import numpy as np
import openpyxl
import pandas as pd
import pytest

import battleforge as bf
from battleforge.files.sheets.xlsx_writing import distinct_names

TRAPS = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1"]
PLAIN = ["#N/A", "a;=1", 'two\n"lines"', "竜", "1-2"]
TEXTS = pd.DataFrame({"=name": TRAPS + PLAIN, "change": -0.25})


def test_text_stays_text_in_a_workbook(folder):
    rows = list(openpyxl.load_workbook(bf.save(TEXTS, "x.xlsx")).active)
    assert [(text.value, text.data_type) for text, _ in rows] == [
        (text, "s") for text in ["=name", *TRAPS, *PLAIN]
    ]
    assert {number.value for _, number in rows[1:]} == {-0.25}


def test_text_cannot_start_a_formula_in_csv(folder):
    with bf.save(TEXTS, "x.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert [text for text, _ in rows] == [f"'{text}" for text in ["=name", *TRAPS]] + PLAIN
    assert rows[1][1] == "-0.25"


def test_an_index_gaps_and_awkward_values_survive(folder):
    values = [math.nan, math.inf, np.int64(2**60), [1, 2], "bell\x07", True]
    table = pd.DataFrame({"value": values}, pd.Index(list("abcdef"), name="value"))
    assert [*openpyxl.load_workbook(bf.save(table, "x.xlsx")).active.values] == [
        ("value", "value"),
        *zip("abcdef", [None, "inf", str(2**60), "[1, 2]", "bell\ufffd", True], strict=True),
    ]


def test_matches_come_back_as_they_were(ford, folder):
    matches = bf.simulate(ford, 5).matches
    for table in (
        pd.read_csv(bf.save(matches, "x.csv")),
        pd.read_excel(bf.save(matches, "x.xlsx")),
    ):
        assert table.to_dict("list") == matches.reset_index().to_dict("list")


def test_names_fit_a_sheet_or_a_file_and_stay_apart():
    names = ["../a:b", "A B", "?", "x" * 40, "x" * 41]
    assert distinct_names(names, 9) == ["a b", "A B 2", "table", "x" * 9, "xxxxxxx 2"]


def test_a_table_cannot_overwrite_a_design(folder):
    with pytest.raises(bf.BattleForgeError, match=r"\.csv or \.xlsx"):
        bf.save(TEXTS, "ford.toml")
