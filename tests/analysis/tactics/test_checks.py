import pytest
from typer.testing import CliRunner

import battleforge as bf
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.cli import app
from benchmarks.examples import EXAMPLES
from tests.support import FIXTURES, FROZEN, MARKUP, own_battle

PIKE = {"attacker": "pikeman", "defender": "reaver"}


def run(**check):
    return bf.exact.checks(own_battle("marches").catalog.tweak({"checks": [check]}))


@pytest.mark.parametrize("name", [*EXAMPLES, FROZEN / "catalog-checks.toml"], ids=str)
def test_the_bundled_and_frozen_checks_pass(name):
    table = bf.exact.checks(bf.load(name))
    assert len(table) >= 3
    assert {*table["verdict"]} == {"passes"}


def test_each_key_is_compared_with_what_the_rules_give():
    wrong = {"in_reach": False, "damage": [7, 8], "hit": 0.6, "strikes": 2, "strikes_back": 0}
    wrong |= {"dealt": 10, "taken": 9.9, "kill": 0.1, "death": 1}
    table = run(**PIKE, terrain="forest", **wrong).set_index("key")
    assert {*table["verdict"]} == {"fails"}
    assert table["expected"].to_dict() == wrong | {"damage": (7, 8)}
    assert [*table["found"]] == pytest.approx([True, 7, 0.5, 3, 2, 10.5, 10, 0, 0])


def test_the_setting_reaches_the_formulas():
    def found(**keys):
        return run(**PIKE | keys)["found"].item()

    assert found(round=2, damage=0) == 9
    assert found(defender_stats={"armour": "plate"}, damage=0) == 5
    assert found(terrain="forest", attacker_terrain="ford", taken=0) == pytest.approx(16)
    assert found(defender_stats={"health": 7}, kill=0) == pytest.approx(1 - 0.4**3)
    assert found(defender_stats={"weapons": []}, strikes_back=0) == 1  # the blank weapon


def test_the_standard_rules_can_be_checked_too(standard):
    check = {"attacker": "striker", "defender": "scout", "terrain": "forest", "damage": 3}
    checks = [check | {"hit": 1, "kill": 0}, check | {"distance": 2}]
    table = bf.exact.checks(standard.tweak({"checks": checks}))
    assert [*table["verdict"]] == ["passes"] * 3 + ["fails"]
    assert "out of reach, but reaches at 1" in table["note"].iloc[-1]


@pytest.mark.parametrize(
    ("written", "verdict"),
    [(0.2, "fails"), (0.22, "passes"), (0.216, "passes"), (0.217, "fails"), (0, "fails")],
)
def test_a_chance_matches_to_its_places_and_at_least_to_a_percent(written, verdict):
    check = {"attacker": "pikeman", "defender": "ranger", "defender_stats": {"health": 21}}
    checks = [check | {"kill": written}]  # all three hit: 0.216
    catalog = bf.load(FIXTURES / "marches.toml").tweak({"checks": checks})
    assert bf.exact.checks(catalog)["verdict"].item() == verdict


@pytest.mark.parametrize(
    ("keys", "note"),
    [
        ({"attacker": "pikemen"}, "attacker: 'pikemen' is no archetype. Did you mean 'pikeman'?"),
        ({"weapon": "pyke"}, "Did you mean 'pike'?"),
        ({"attacker": "ranger"}, "ranger has knife and longbow. Say which"),
        ({"terrain": "river"}, "'river' is no terrain to stand on"),
        ({"defender_stats": {"slow": True}}, "Did you mean 'slowed'?"),
        ({"defender_stats": {"armour": "plat"}}, "Did you mean 'plate'?"),
        ({"defender_stats": {"armour": 3}}, "defender_stats.armour should be a word"),
        ({"defender_stats": {"weapons": ["pike"]}}, "Choose from 'cleaver'"),
        ({"attacker_stats": {"health": 99}}, "a pikeman has only 34"),
        ({"attacker_stats": {"health": 0}}, "must be from 1"),
        ({"distance": 0}, "distance is 0, but must be from 1"),
        ({"hit": 50}, "Write 35% as 0.35"),
        ({"damage": None}, "It expects nothing"),
    ],
)
def test_a_broken_check_says_why(keys, note):
    (row,) = run(**PIKE | {"damage": 7} | keys).itertuples()
    assert row.verdict == "broken"
    assert note in row.note


def test_the_command_prints_expected_against_found(clearing, tmp_path):
    hit = {"attacker": "striker", "defender": "scout"}
    checks = [hit | {"damage": 4}, hit | {"damage": 8, "name": "Too much"}]
    battle = clearing.tweak({"checks": checks, "targets": {}})
    for design, name in ((battle, "battle.toml"), (battle.catalog, "rules.toml")):
        result = CliRunner().invoke(app, ["check", str(bf.save(design, tmp_path / name))])
        assert result.exit_code == 1
        assert "1 of 2 checks fails)" in result.output
        assert "2. Too much\n     FAILS   damage: expected 8, found 4." in result.output
    result = CliRunner().invoke(app, ["check", "oath"])
    assert (result.exit_code, result.output.splitlines()[0]) == (0, "oath: passes (3 checks pass)")


def test_the_table_shows_a_name_as_text(standard):
    assert MARKUP not in run(**PIKE, damage=7, name=MARKUP)._repr_html_()
    assert repr(bf.exact.checks(standard)) == "The catalog has no [[checks]]."


def test_checks_are_no_part_of_a_fingerprint(ruins):
    check = {"attacker": "striker", "defender": "scout", "damage": 1}
    for design in (ruins, ruins.catalog):
        checked = design.tweak({"checks": [check]})
        assert parameters_of(checked).fingerprint() == parameters_of(design).fingerprint()
