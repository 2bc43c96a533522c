import json
import os
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import battleforge as bf
from battleforge.files import history
from battleforge.files.workspace import prepare_workspace
from tests.strategies import scenarios
from tests.support import FIXTURES, FROZEN, edit, unit

NERF = {"archetypes.striker.attack": 4}


def saved(design, path):
    """Save, check that it loads as it was, and give the file's data."""
    bf.save(design, path)
    assert bf.load(path) == design
    return tomllib.loads(Path(path).read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ["standard", "clearing", "ford"])
def test_an_unchanged_design_saves_byte_for_byte(folder, name):
    bf.save(bf.load(f"{name}.toml"), "copy.toml")
    assert Path("copy.toml").read_bytes() == Path(f"{name}.toml").read_bytes()


def test_a_change_keeps_the_comments_and_touches_only_its_line(folder):
    edit(folder / "ford.toml", "at = [5, 1] },", "at = [5, 1] }, # keep close")
    edit(folder / "ford.toml", "rounds = 4", "rounds = 4 # was 3")
    before = Path("ford.toml").read_text()
    saved(bf.load("ford.toml").tweak({"victory.rounds": 5, "units.w2.health": 9}), "ford.toml")
    expected = before.replace("= 4 #", "= 5 #").replace("[5, 1] }", "[5, 1], health = 9 }")
    assert Path("ford.toml").read_text() == expected


def test_a_tweaked_catalog_is_written_as_differences_that_later_patches_reach(folder):
    data = saved(bf.load("ford.toml").tweak(NERF), "nerfed.toml")
    assert data["catalog"] == {
        "extends": "standard.toml",
        "archetypes": {"striker": {"attack": [3, 5]}},
    }
    assert Path("standard.toml").read_bytes() == (FIXTURES / "standard.toml").read_bytes()
    saved(bf.load("standard.toml").tweak({"abilities.heal.value": 2}), "standard.toml")
    catalog = bf.load("nerfed.toml").catalog
    assert (catalog.abilities["heal"].value, catalog.archetypes["striker"].attack) == (2, (3, 5))


def test_a_difference_that_is_tweaked_back_goes(folder):
    bf.save(bf.load("ford.toml").tweak(NERF), "nerfed.toml")
    restored = bf.load("nerfed.toml").tweak({"archetypes.striker.attack": 5})
    assert saved(restored, "nerfed.toml")["catalog"] == "standard.toml"


def test_a_value_pinned_by_hand_stays(folder):
    edit(
        folder / "ford.toml",
        '"standard.toml"',
        '{ extends = "standard.toml", abilities.heal.value = 5 }',
    )
    data = saved(bf.load("ford.toml").tweak(NERF), "ford.toml")
    assert data["catalog"]["abilities"] == {"heal": {"value": 5}}


def test_a_value_set_back_to_the_formats_default_still_overrides(folder):
    data = saved(bf.load("ford.toml").tweak({"terrain.forest.defense": 0}), "bare.toml")
    assert data["catalog"]["terrain"] == {"forest": {"defense": 0}}


def test_a_scenario_saved_elsewhere_still_finds_its_catalog(folder):
    Path("deep/er").mkdir(parents=True)
    assert saved(bf.load("ford.toml"), "deep/er/x.toml")["catalog"] == "../../standard.toml"
    assert saved(bf.load("ford"), "deep/y.toml")["catalog"] == "standard"


def test_a_workspaces_name_becomes_a_path_outside_it(folder, monkeypatch):
    prepare_workspace(folder / "work")
    monkeypatch.chdir(folder / "work")
    edit(Path("data/standard.toml"), "value = 5", "value = 9")
    edit(Path("data/ford.toml"), '"standard.toml"', '"standard"')
    ford = bf.load("ford")
    assert saved(ford, "notebooks/inside.toml")["catalog"] == "standard"
    bf.save(ford, "../outside.toml")
    monkeypatch.chdir(folder)
    assert bf.load("outside.toml") == ford


def test_swapped_arguments(ford):
    with pytest.raises(bf.BattleForgeError, match="path comes second"):
        bf.save("ford.toml", ford)


def test_what_extends_cannot_say_is_written_whole(folder):
    ford = bf.load("ford.toml")
    assert (
        "extends" not in saved(ford.tweak({"terrain.rough.move_cost": None}), "a.toml")["catalog"]
    )
    Path("standard.toml").unlink()
    assert "extends" not in saved(ford, "b.toml")["catalog"]


def test_a_catalog_that_extends_another_keeps_doing_so_unless_it_replaces_it(folder):
    bf.save(bf.load("ford.toml").tweak(NERF), "nerfed.toml")
    catalog = bf.load("nerfed.toml").catalog
    assert saved(catalog, "mine.toml")["extends"] == "standard.toml"
    assert "extends" not in saved(bf.load("mine.toml"), "standard.toml")


def test_reordered_teams_are_saved_in_order_with_the_comments(folder):
    edit(folder / "ford.toml", "[victory]", "#why four\n[victory]")
    edit(folder / "ford.toml", "at = [5, 1] },", "at = [5, 1] }, # keep close")
    ford = bf.load("ford.toml")
    data = saved(ford.tweak({"teams": dict(reversed([*ford.teams.items()]))}), "ford.toml")
    assert list(data["teams"]) == ["raiders", "wardens"]
    assert all(
        comment in Path("ford.toml").read_text() for comment in ("#why four", "# keep close")
    )


def test_units_written_as_an_array_of_tables(folder):
    text = Path("ford.toml").read_text().rpartition("units = [")[0]
    for number in range(3):
        text += f'[[teams.raiders.units]]\nid = "r{number}" # note {number}\n'
        text += f'archetype = "scout"\nat = [{number + 3}, 10]\n'
    Path("ford.toml").write_text(text)
    changes = {"units.r1": None, "units.r9": {"team": "raiders", **unit("r9", "scout", 8, 11)}}
    saved(bf.load("ford.toml").tweak(changes), "ford.toml")
    assert 'id = "r2" # note 2' in Path("ford.toml").read_text()


def test_an_invalid_draft_saves(folder):
    saved(bf.load("ford.toml").tweak({"teams.raiders.units": [], "max_rounds": -1}), "draft.toml")
    assert len(bf.load("draft.toml").validate()) == 2


@settings(max_examples=60)
@given(scenarios(), st.text(min_size=1).filter(str.strip))
def test_any_design_survives_even_on_top_of_another(folder, scenario, name):
    scenario = scenario.tweak({"name": name})
    Path("fresh.toml").unlink(missing_ok=True)
    for path in ("fresh.toml", "ford.toml"):
        assert saved(scenario, path)["name"] == name
    saved(scenario.catalog, "standard.toml")


@pytest.mark.parametrize("failing", ["fsync", "replace"])
def test_a_failed_save_leaves_the_old_file_whole(folder, monkeypatch, failing):
    def fail(*_):
        raise OSError(28, "No space left on device")

    before = {path: path.read_bytes() for path in folder.iterdir()}
    monkeypatch.setattr(os, failing, fail)
    with pytest.raises(bf.BattleForgeError, match=r"ford\.toml: No space"):
        bf.save(bf.load("ford.toml").tweak(NERF), "ford.toml")
    assert {path: path.read_bytes() for path in folder.iterdir() if path.is_file()} == before
    assert history.versions(Path("ford.toml")) == []


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("standard.toml", "it holds a"),
        ("ford.json", "must end in .toml"),
        ("no/x.toml", "no folder"),
    ],
)
def test_a_bad_destination(folder, ford, path, message):
    with pytest.raises(bf.BattleForgeError, match=message):
        bf.save(ford, path)


def test_another_programs_file_is_not_replaced(folder, ford):
    Path("pyproject.toml").write_text("[project]\nname = 'game'\n")
    with pytest.raises(bf.BattleForgeError, match="not a BattleForge file"):
        bf.save(ford, "pyproject.toml")


def test_saving_keeps_links_and_permissions(folder):
    Path("link.toml").symlink_to("ford.toml")
    Path("ford.toml").chmod(0o640)
    bf.save(bf.load("link.toml").tweak({"max_rounds": 9}), "link.toml")
    assert bf.load("ford.toml").max_rounds == 9
    assert Path("ford.toml").stat().st_mode & 0o777 == 0o640


def test_a_saved_match_replays_after_its_catalog_is_gone(folder):
    match = bf.simulate(bf.load("ford.toml").tweak(NERF), 4).replay(3)
    bf.save(match, "match.json")
    Path("standard.toml").unlink()
    assert bf.load("match.json") == match
    saved(bf.load("match.json").design, "recovered.toml")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"actions": ["end", "move w1 0,0"]}, "at actions.1: .*not this team's turn"),
        ({"rules_version": 2}, "upgrade"),
        ({"first": "nobody"}, "no team 'nobody'"),
        ({"seed": -1}, "seed must be"),
        ({"sed": 1}, "Did you mean 'seed'"),
        ({"design": {}}, "design.format"),
    ],
)
def test_a_damaged_match(folder, change, message):
    Path("match.json").write_text(
        json.dumps(json.loads((FROZEN / "match-1.json").read_text()) | change)
    )
    with pytest.raises(bf.FileFormatError, match=message):
        bf.load("match.json")
