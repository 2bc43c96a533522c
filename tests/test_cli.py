import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import battleforge as bf
from battleforge.cli import app, warm_up
from tests.files.importing.tiled.maps import tmx, xml_layer
from tests.support import edit


def run(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    return result.exit_code, result.output


def test_validate_exits_with_the_worst_finding(folder):
    edit(folder / "ford.toml", "speed = 3", "speed = 9")
    assert run("validate", "clearing", "standard.toml") == (
        0,
        "clearing: valid\nstandard.toml: valid\n",
    )
    code, output = run("validate", "ford.toml", "clearing")
    assert (code, "w1 has speed 9" in output, "clearing: valid" in output) == (1, True, True)
    assert run("validate", "nothing.toml", "ford.toml")[0] == 2
    assert run("simulate", "ford.toml")[0] == run("report", "ford.toml")[0] == 1


def test_simulate_prints_what_the_function_finds(folder):
    code, output = run(
        "simulate", "ford.toml", "-n", "50", "--seed", "3", "--bots", "raiders=random"
    )
    expected = bf.simulate(bf.load("ford.toml"), 50, 3, {"raiders": "random"})
    assert code == 0
    assert repr(expected) in output


def test_simulate_says_how_a_level_ends_and_when_its_units_fall(folder):
    code, output = run("simulate", "the-gate.toml", "-n", "10")
    assert code == 0
    for words in ("The player, team company", "getting Heir to 5,0", "or falls in round"):
        assert words in output


def test_report_writes_the_page(folder):
    assert run("report", "ford", "-o", "x.html", "-n", "20")[0] == 0
    assert "<h1>Hold the Ford</h1>" in (folder / "x.html").read_text(encoding="utf-8")


def test_report_takes_a_baseline_commentary_and_a_place_for_tables(folder, undrawn, monkeypatch):
    monkeypatch.setattr("battleforge.analysis.findings.remedies.LEAST_SECONDS", 0)
    edit(folder / "ford.toml", "speed = 3", "speed = 2")
    options = ["--baseline", "ford", "--commentary", "Slower.", "--tables", "out", "-n", "20"]
    assert run("report", "ford.toml", *options)[0] == 0
    html = (folder / "ford.html").read_text(encoding="utf-8")
    assert "w1 (defender) speed 3 -&gt; 2" in html
    assert "Slower." in html
    assert (folder / "out" / "Before and after.csv").exists()


def test_check_fails_on_a_missed_target_and_on_an_unclear_one_only_if_strict(folder):
    ford = bf.load("ford.toml")
    for name, ends in (("met", [0.2, 0.7]), ("unclear", [0.42, 0.9]), ("missed", [0.8, 0.9])):
        bf.save(ford.tweak({"targets.win_share.wardens": ends}), f"{name}.toml")
    code, output = run("check", "met.toml", "unclear.toml", "clearing.toml", "-n", "200")
    assert code == 0
    for words in ("met.toml: passes (met)", "passes (unclear)", "(no targets)", "Whoever begins"):
        assert words in output
    assert run("check", "met.toml", "standard.toml", "--strict", "-n", "200")[0] == 0
    assert run("check", "unclear.toml", "--strict", "-n", "200")[0] == 1
    code, output = run("check", "missed.toml", "met.toml", "-n", "200")
    assert (code, "missed.toml: FAILS" in output, "met.toml: passes" in output) == (1, True, True)
    assert run("check", "nothing.toml", "missed.toml", "-n", "200")[0] == 2
    edit(folder / "clearing.toml", "max_rounds = 50", "max_rounds = 0")
    assert run("check", "clearing.toml")[0] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("simulate frod", "Did you mean 'ford'"),
        ("simulate standard", "is a catalog"),
        ("simulate ford -n 0", "n must be"),
        ("simulate ford -n many", "--matches"),
        ("simulate ford --bots clever", "no bot"),
        ("simulate ford --bots greedy,random", "name each bot's team"),
        ("report ford -o ford.toml", "must end in .html"),
        ("report ford -o no/x.html", "no folder"),
        ("report ford --tables x.pdf", "Name an .xlsx file"),
        ("report ford clearing --baseline ford", "earlier version of each"),
        ("check clearing -n 0", "n must be"),
        ("check clearing --bots clever", "no bot"),
        ("lab ford.toml", "Cannot make a workspace"),
    ],
)
def test_bad_input_exits_2_with_a_message(folder, arguments, message):
    code, output = run(*arguments.split())
    assert code == 2
    assert message in output


UNITS = "Unit,W,Atk,Def,Move\nOrc,10-12,3,1,2\nImp,2.5,1,1,4\n"


def test_import_goes_from_a_table_and_a_map_to_a_playable_scenario(folder):
    (folder / "units.csv").write_text(UNITS)
    table = ["import", "units.csv", "-o", "mine.toml", "--column", "health=w"]
    code, output = run(*table)
    assert (code, (folder / "mine.toml").exists()) == (2, False)
    assert "--skip-bad-rows to import its 1 sound row" in output
    code, output = run(*table, "--skip-bad-rows")
    assert code == 0
    assert "row 3, column B (W): 2.5" in output
    tmx(xml_layer({(-4, -4): [[30] * 12] * 12}), infinite=1)
    options = ["--base", "mine.toml", "--terrain", "30=forest", "--crop", "-4,-2,8,8"]
    assert run("import", "map.tmx", *options)[0] == 0
    match = bf.load("map.toml").start()
    assert (match.design.catalog.id, match.design.map) == ("mine", "ffffffff\n" * 8)
    assert match.unit("o1").health == 11


def test_import_keeps_a_file_that_it_replaces_and_can_build_on_it(folder):
    (folder / "units.csv").write_text(UNITS.replace("2.5", "2").replace("W", "HP"))
    mine = folder / "units.toml"
    assert run("import", "units.csv") == run("import", "units.csv")
    edit(mine, "[archetypes.orc]", '[archetypes.orc] # mine\nabilities = ["buff"]')
    edit(folder / "units.csv", "10-12", "9-12")
    before = mine.read_text()
    way_back = "history units.toml --restore 1"
    assert way_back in run("import", "units.csv", "--base", "units.toml")[1]
    assert mine.read_text() == before.replace("[10, 12]", "[9, 12]")
    assert run(*way_back.split())[0] == 0
    assert mine.read_text() == before


def test_history_lists_versions_and_restores_even_a_deleted_file(folder, ford):
    assert run("history", "ford.toml")[0] == 2
    first = (folder / "ford.toml").read_bytes()
    for rounds in (10, 11):
        bf.save(ford.tweak({"max_rounds": rounds}), "ford.toml")
    listing = run("history", "ford.toml")[1].splitlines()
    assert [line.split()[0] for line in listing[1:3]] == ["2", "1"]
    assert "no version 7. Choose 2 or 1" in run("history", "ford.toml", "--restore", "7")[1]
    (folder / "ford.toml").unlink()
    assert run("history", "ford.toml", "--restore", "1")[0] == 0
    assert (folder / "ford.toml").read_bytes() == first


def test_importing_over_a_shared_catalog_updates_its_scenarios_or_warns(folder, standard, ford):
    nerf = {"archetypes.striker.attack": 4}
    bf.save(standard.tweak(nerf), "mine.xlsx")
    assert "also updated ford.toml" in run("import", "mine.xlsx", "-o", "standard.toml")[1]
    assert bf.load("ford.toml") == ford.tweak(nerf)
    assert "also updated ford.toml" in run("history", "standard.toml", "--restore", "1")[1]
    assert bf.load("ford.toml") == ford
    bf.save(standard.tweak({"archetypes.striker.attack": [4, 5, 5]}), "mine.xlsx")
    said = run("import", "mine.xlsx", "-o", "standard.toml")[1]
    assert "broke ford.toml. In ford.toml: Unit r1 has attack 6" in said


def test_import_can_replace_just_the_map(folder):
    path = (folder / "clearing.toml").rename("field.toml")
    before = bf.load(path)
    field = tmx(xml_layer([[2] * 8] * 8), size=(8, 8))
    assert run("import", field, "--base", "field.toml", "-o", "field.toml")[0] == 0
    assert bf.load(path) == before.tweak({"map": "ffffffff\n" * 8})


def test_import_brings_a_workbook_back(folder):
    bf.save(bf.load("skirmish.toml").tweak({"weapons.bow.range": 7}), "edited.xlsx")
    before = (folder / "skirmish.toml").read_text()
    assert run("import", "edited.xlsx", "-o", "skirmish.toml")[0] == 0
    assert (folder / "skirmish.toml").read_text() == before.replace("range = 8", "range = 7")
    bf.save(bf.load("skirmish.toml").tweak({"archetypes.scout": None}), "edited.xlsx")
    assert "no longer extends" in run("import", "edited.xlsx", "-o", "skirmish.toml")[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("units.ods", "Save a unit table as"),
        ("gone.csv", "gone.csv cannot be read"),
        ("units.csv --crop 0,0,8,8", "leave out --crop"),
        ("units.csv --column health", "as in --column health=w"),
        ("units.csv --column health=w --skip-bad-rows -o ford.toml", "holds a battleforge.scen"),
        ("map.tmx --crop 8x8", "give x, y, width and height"),
        ("map.tmx --terrain 1=open --terrain 1=water", "both open and water"),
        ("units.xlsx -o units.xlsx", "is the file to import"),
    ],
)
def test_a_bad_import_exits_2_and_writes_nothing(folder, arguments, message):
    (folder / "units.csv").write_text(UNITS)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    code, output = run("import", *arguments.split())
    assert (code, message in output) == (2, True), output
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_lab_fills_a_workspace_and_never_replaces_an_edit(folder, monkeypatch):
    commands = []
    monkeypatch.setattr(os, "execv", lambda _, command: commands.append(command))
    monkeypatch.setattr(warm_up, "start", lambda: commands.append("compile"))
    run("lab", "--no-browser")
    assert commands.pop(0) == "compile"
    workspace = folder / "workspace"
    edit(workspace / "data/ford.toml", "Hold the Ford", "Mine")
    (workspace / "data/clearing.toml").unlink()
    _, output = run("lab", str(workspace))
    assert "copied 1 new file." in output
    assert "Kept your own data/ford.toml." in output
    assert bf.load(workspace / "data/ford.toml").name == "Mine"
    assert commands[0][2:] == [
        "jupyterlab",
        f"--ServerApp.root_dir={workspace}",
        "--LabApp.default_url=/lab/tree/notebooks/1-start.ipynb",
        "--no-browser",
    ]


def test_lab_leaves_an_earlier_workspace_as_it_is_and_opens_the_new_notebooks(folder, monkeypatch):
    commands = []
    monkeypatch.setattr(os, "execv", lambda _, command: commands.append(command))
    monkeypatch.setattr(warm_up, "start", lambda: None)
    workspace = folder / "workspace"
    mine = {workspace / "notebooks/01-first-steps.ipynb": "{}", workspace / "data/ford.toml": "?"}
    for path, text in mine.items():
        path.parent.mkdir(parents=True)
        path.write_text(text)
    assert "The new notebooks are in new-tutorial" in run("lab")[1]
    assert "copied 0 new files." in run("lab", str(workspace))[1]
    assert {path: path.read_text() for path in mine} == mine
    assert len([*workspace.glob("notebooks/*")]) == 1
    assert commands[0] == commands[1]
    assert "--LabApp.default_url=/lab/tree/new-tutorial/notebooks/1-start.ipynb" in commands[0]
    monkeypatch.chdir(workspace / "new-tutorial/notebooks")
    assert bf.load("ford").origin == workspace / "new-tutorial/data/ford.toml"


def test_a_terminal_that_lacks_a_letter_gets_an_escape(folder):
    edit(folder / "ford.toml", '"w1", archetype = "defender"', '"w1", archetype = "剣士"')
    command = [sys.executable, "-m", "battleforge", "validate", "ford.toml"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"")
    assert rb"\u5263" in done.stdout


def test_importing_and_loading_stay_light():
    script = "import sys, battleforge as bf; bf.load('ford').start(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numba", "numpy", "pandas", "matplotlib", "ipywidgets", "ipycanvas"} & set(loaded)
