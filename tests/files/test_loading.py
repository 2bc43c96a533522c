from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import battleforge as bf
from battleforge.files import workspace
from tests.support import FIXTURES, edit

EXTENSION = 'format = "battleforge.tactics-catalog/1"\nid = "mine"\nextends = "{}"\n'


@pytest.mark.parametrize("name", [path.stem for path in workspace.BUNDLED.glob("data/*.toml")])
def test_every_bundled_file_is_valid(name):
    design = bf.load(name)
    assert (design.id, design.validate()) == (name, [])


def test_where_a_design_came_from_is_no_part_of_its_equality(folder, ford):
    copy = bf.load("ford.toml")
    assert (copy, hash(copy)) == (ford, hash(ford))
    assert copy.origin == folder / "ford.toml" != ford.origin


def test_the_order_of_the_teams_is_part_of_it(ford):
    assert ford.tweak({"teams": dict(reversed([*ford.teams.items()]))}) != ford


def test_a_name_finds_the_workspace_before_the_bundle(tmp_path, monkeypatch):
    workspace.prepare_workspace(tmp_path)
    edit(tmp_path / "data/standard.toml", 'label = "Heal"', 'label = "Mend"')
    (tmp_path / "data/clearing.toml").unlink()
    for place in (tmp_path, tmp_path / "notebooks"):
        monkeypatch.chdir(place)
        assert bf.load("ford").catalog.abilities["heal"].label == "Mend"
        assert workspace.is_bundled(bf.load("clearing").origin)


def test_extends_merges_tables_and_replaces_other_values(folder, standard):
    Path("mine.toml").write_text(
        EXTENSION.format("standard.toml")
        + '[archetypes]\nsupport.abilities = ["heal"]\n[terrain.lava]\nsymbol = "^"\n'
    )
    expected = {
        "id": "mine",
        "archetypes.support.abilities": ["heal"],
        "terrain.lava": {"symbol": "^"},
    }
    assert bf.load("mine.toml") == standard.tweak(expected)


def test_a_catalog_may_be_a_name_or_an_inline_table(folder):
    edit(folder / "ford.toml", '"standard.toml"', '"standard"')
    assert bf.load("ford.toml").catalog == bf.load("standard")
    edit(folder / "ford.toml", '"standard"', '{ extends = "standard", abilities.heal.value = 1 }')
    assert bf.load("ford.toml").catalog == bf.load("standard").tweak({"abilities.heal.value": 1})


def test_catalogs_that_extend_each_other(folder):
    Path("a.toml").write_text(EXTENSION.format("b.toml"))
    Path("b.toml").write_text(EXTENSION.format("a.toml"))
    with pytest.raises(bf.FileFormatError, match=r"a\.toml extends b\.toml extends a\.toml"):
        bf.load("a.toml")


@pytest.mark.parametrize(
    ("reference", "advice"),
    [("standrd", "Did you mean 'standard'"), ("standrd.toml", "Did you mean 'standard.toml'")],
)
def test_an_unknown_catalog(folder, reference, advice):
    edit(folder / "ford.toml", "standard.toml", reference)
    with pytest.raises(bf.UnknownCatalogError, match=f"ford.toml: catalog: .*{advice}"):
        bf.load("ford.toml")


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("frod", "Did you mean 'ford'"),
        ("nowhere/ford.toml", "write 'ford'"),
        ("clearin.toml", "Did you mean 'clearing.toml'"),
        (".", "no such file"),
        ("x" * 5000, "nothing in the workspace"),
        ("", "name of a file"),
        (None, "name of a file"),
    ],
)
def test_an_unknown_file(folder, source, advice):
    with pytest.raises(bf.BattleForgeError, match=advice):
        bf.load(source)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("ford", "max_rounds", "max_round", "max_round: unknown key. Did you mean 'max_rounds'"),
        ("ford", "speed = 3", "sped = 3", "teams.wardens.units.0.sped: unknown key.*'speed'"),
        ("ford", "condition", "conditon", r"toml: victory.conditon: unknown key.*'condition'\?$"),
        ("ford", '"hold_objective"', '"hold"', "victory.condition: 'hold' is not known"),
        ("ford", "= 50", '= "50"', "max_rounds: expected a whole number.*Remove the quotes"),
        ("ford", "= 50", "=\xa050", r"The line is 'max_rounds =\\xa050'"),
        ("ford", "= 50", "= ", "not valid TOML.*line 5"),
        ("ford", "..ff....#...", "..ff....#..", "row 2 has 11 tiles.* lacks column 11"),
        ("ford", "..ff....#...", "..ff....#....", "row 2 has 13 tiles.* into column 12"),
        ("ford", '.\n"""', ".", "Unterminated string .at line 6,"),
        ("ford", "10] },\n]", "10] },", "at line 45,"),
        ("ford", "..ff....#...", "..fX....#...", "'X', at tile 3,2"),
        ("ford", "[3, 0, 8, 1]", "[8, 0, 3, 1]", r"inverted. Write \[3, 0, 8, 1\]"),
        ("ford", "[3, 0, 8, 1]", "[3, 0, 8]", "zone.0: expected a tile"),
        ("ford", "[6, 1]", '"6,1"', "at: expected a tile"),
        ("ford", '"w1"', '"w 1"', "such as 'w_1'"),
        ("ford", "teams.raiders", 'teams."rai.ders"', "no spaces or dots"),
        ("ford", '"Hold the Ford"', '""', "name: may not be empty"),
        ("ford", "[0, 0.05]", "[0, nan]", "undecided.1: expected a finite number"),
        ("ford", "rounds = 4", "max_rounds = 4", "victory.max_rounds: .*above the first"),
        ("ford", "[[3, 0, 8, 1]]", "[3, 0, 8, 1]", r"zone: .*Write \[\[3, 0, 8, 1\]\]"),
        ("ford", "[6, 1]", "(6, 1)", "square brackets"),
        ("ford", '"Hold the Ford"', "“Hold”", "straight quotes"),
        ("ford", '"standard.toml"', '"data\\standard.toml"', "Write a path with /"),
        ("ford", "max_rounds =", "max_rounds:", "TOML has = after a key"),
        ("ford", "= 50", "= 50 // long", "start it with #"),
        ("ford", "speed = 3 }", "speed = 3, }", "Remove the comma before"),
        ("ford", '"defender"', "defender", "archetype = defender, at.*Put text in quotes"),
        ("ford", '"standard.toml"', '{ extend = "standard" }', r"extend: .*'extends'\?$"),
        ("standard", "[10, 14]", "10-14", "Write a range as a list"),
        ("standard", "archetypes.scout", "archetypes.fire mage", "Join its words"),
        ("ford", '"Hold the Ford"', f"{' ' * 100}“Hold” # {'x' * 100}", "straight quotes"),
        ("standard", "= true", "= True", "small letters"),
        (
            "ford",
            '"standard.toml"',
            '{ extends = "standard.toml", archetypes.Striker.attack = [1, 2] }',
            "archetypes.Striker is new. Did you mean 'striker'",
        ),
        ("ford", "scenario/1", "scenario/2", "newer than this release"),
        ("ford", "scenario/1", "senario/1", "Did you mean 'battleforge.scenario/1'"),
        ("ford", "format = ", "# ", "`format` is missing"),
        ("ford", 'catalog = "standard.toml"', "", "catalog: this key is missing"),
        ("ford", "standard.toml", "clearing.toml", "Name a catalog"),
        ("ford", '"standard.toml"', '{ extends = "standard", rule = 1 }', "catalog.rule: unknown"),
        ("standard", "move_cost = 2", "movecost = 2", "terrain.forest.movecost: unknown key"),
        ("standard", "[10, 14]", "true", r"defender.health: expected one number, \[lowest"),
        ("standard", 'symbol = "f"', 'symbol = "ff"', "one visible character"),
        ("standard", '"restore_health"', '"restore_helth"', "Did you mean 'restore_health'"),
    ],
)
def test_a_malformed_file_names_the_file_the_place_and_the_fix(folder, file, old, new, message):
    edit(folder / f"{file}.toml", old, new)
    with pytest.raises(bf.FileFormatError, match=message) as error:
        bf.load("ford.toml")
    assert f"{file}.toml" in str(error.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a = 1\nb = '\xe9'", "line 2 is not UTF-8"),
        (b"a = " + b"[" * 9000, "nested too deeply"),
        (b"#" * (8 * 2**20 + 1), "over the limit"),
    ],
    ids=["encoding", "nesting", "size"],
)
def test_unreadable_files(folder, content, message):
    Path("odd.toml").write_bytes(content)
    with pytest.raises(bf.FileFormatError, match=message):
        bf.load("odd.toml")


@settings(max_examples=300)
@given(
    st.sampled_from(["ford", "standard"]),
    st.integers(0, 980),
    st.integers(0, 6),
    st.text('[]{}=".,-0a\n', max_size=3),
)
def test_a_damaged_file_loads_or_gives_our_own_error(folder, name, start, length, filler):
    text = (FIXTURES / f"{name}.toml").read_text()
    Path("damaged.toml").write_text(text[:start] + filler + text[start + length :])
    try:
        messages = [each.message for each in bf.load("damaged.toml").validate()]
    except bf.BattleForgeError as error:
        messages = [str(error)]
    assert all(messages)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            '"models": 3',
            '"models": 3, "unit": "x"',
            'the key "unit" is given twice .at line 1[0-9],',
        ),
        ("{", "// mine\n{", "line 1 .*Remove the comment"),
        ("\n}", ",\n}", "line (19|20) "),
        ('"points_limit"', '"point_limit"', "Did you mean 'points_limit'"),
    ],
)
def test_a_slip_in_json_names_its_place(army_folder, old, new, message):
    edit(army_folder / "border-watch.json", old, new)
    with pytest.raises(bf.FileFormatError, match=message):
        bf.load("border-watch.json")


def test_a_stray_key_is_not_sent_into_a_document_that_has_its_own_file(folder):
    path = folder / "ford.toml"
    path.write_text("archetypes = 3\n" + path.read_text())
    with pytest.raises(bf.FileFormatError, match="archetypes: unknown key"):
        bf.load(path)
