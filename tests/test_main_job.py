"""From a designer's own files to a report, by the command alone."""

import re

import pandas as pd
import pytest

import battleforge as bf
from tests.files.importing.support import INPUTS, command

pytestmark = pytest.mark.usefixtures("folder")

WEAPONS = {"reed_slinger": "bow", "quarrel_maid": "crossbow, sword", "hedge_cutter": "sword"}
BOARD = """
.....~~.....
.....~~.....
...f.~~.....
...f........
.......#....
....#.......
........f...
.....##.f...
.....##.....
............
"""


def test_a_table_with_weapons_and_a_layered_map_give_a_report_of_armed_units(folder):
    table = ("import", INPUTS / "main-job/units.csv", "-o", "mine.toml")
    assert command(*table, *command(*table).advice("--base")[0]).code == 0

    drawing = ["import", INPUTS / "main-job/map.tmx", "--base", "mine.toml", "-o", "field.toml"]
    drawing += command(*drawing).advice("--terrain")[0]
    buildings, _, collision = command(*drawing).advice("--layer")
    assert command(*drawing, *buildings, *collision).code == 0
    field = bf.load("field.toml")
    assert field.map == BOARD.lstrip()

    run = command("report", "field.toml", "-n", 40, "--tables", "tables")
    assert run.code == 0, run.output
    page = re.sub(r"(<[^>]*>|\s)+", " ", (folder / "field.html").read_text(encoding="utf-8"))
    for team in ("orange", "blue"):
        for archetype, weapons in WEAPONS.items():
            assert re.search(rf"{team} {archetype} {weapons} none( \d+){{4}} ", page)
    units = next(t for t in map(pd.read_csv, folder.glob("tables/*.csv")) if "weapons" in t)
    assert [*zip(units["archetype"], units["weapons"], strict=True)] == [*WEAPONS.items()] * 2

    results = bf.simulate(field, n=10, seed=0, progress=False)
    actions = [str(action).split() for at in range(10) for action in results.replay(at).history]
    shots = {(field.start().unit(a[1]).archetype, a[2]) for a in actions if a[0] == "shoot"}
    assert shots == {("reed_slinger", "bow"), ("quarrel_maid", "crossbow")}
