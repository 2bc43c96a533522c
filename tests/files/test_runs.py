"""An encounter is to its runs, and to those that extend it, as a catalog is to its scenarios."""

import json
import re
from random import Random

import pytest
from typer.testing import CliRunner

import battleforge as bf
from battleforge.cards.editing.following import CardEdits
from battleforge.cli import app
from battleforge.files import workspace
from battleforge.files.editing.dependents import write_with_dependents
from battleforge.files.editing.drafts import Drafts
from battleforge.files.editing.merging import with_changes
from battleforge.files.saving import saved_bytes
from tests.support import edit

HOTTER = """format = "battleforge.encounter/1"
id = "hotter"
extends = "kiln.toml"

[triggers]
# Mine
glow = { on = "draw", effects = [{ type = "block", value = 1 }] }
barbs = { when = "unit.barbs > 1" } # theirs
fade = { on = "shuffle", effects = [{ type = "heal", value = 1 }] }

[cards.swing]
cost = 2  # dearer

[targets]
"win_share.hero" = [0.2, 0.3]
"""
JAB = {"kind": "attack", "cost": 0, "effects": [{"type": "hit", "value": 3}]}


@pytest.fixture
def hotter(folder):
    (folder / "hotter.toml").write_text(HOTTER)
    return bf.load("hotter.toml")


def saved_again(design):
    """The lines that a save adds to its file, and those that it removes."""
    before = design.origin.read_text().splitlines()
    after = bf.save(design, design.origin).read_text().splitlines()
    assert bf.load(design.origin) == design
    return [each for each in after if each not in before], [e for e in before if e not in after]


def in_order(encounter, *last):
    names = [*(name for name in encounter.triggers if name not in last), *last]
    return encounter.tweak({"triggers": {name: encounter.triggers[name] for name in names}})


def test_an_encounter_that_extends_saves_its_differences(hotter, folder):
    assert list(hotter.triggers) == [*bf.load("kiln.toml").triggers, "glow", "fade"]
    assert bf.save(hotter, "hotter.toml").read_text() == HOTTER
    changed = hotter.tweak({"cards.swing.cost": 3, "heroes.stoker.deck.ram": 1})
    added, removed = saved_again(changed)
    assert added == ["cost = 3  # dearer", "[heroes.stoker]", "deck = { ram = 1 }"]
    assert removed == ["cost = 2  # dearer"]
    edit(folder / "kiln.toml", "health = 70", "health = 71")
    assert bf.load("hotter.toml").heroes["stoker"].health == 71


def test_its_own_triggers_move_in_its_file_and_inherited_ones_need_a_whole_copy(hotter):
    assert saved_again(in_order(hotter, "glow")) == ([], [])
    assert '# Mine\nglow = { on = "draw"' in hotter.origin.read_text()
    assert 'extends = "kiln.toml"' in saved_again(in_order(hotter, "wear"))[1]


def test_another_pattern_drops_an_inherited_loop(hotter):
    rows = [{"effects": [{"type": "hit", "value": 1}]}]
    changes = {"pattern": "single", "loop_to": None, "actions": rows}
    changed = hotter.tweak({f"enemies.urchin.{key}": value for key, value in changes.items()})
    assert saved_again(changed)[1] == []


def test_cards_on_one_line_stay_so(folder):
    script = "unit.weak = 0\nunit.brittle = 0"
    changes = {"cards.jab": JAB, "cards.crack.effects.1.value": 2}
    changes["triggers.wear.effects.0.script"] = script
    added, removed = saved_again(bf.load("kiln.toml").tweak(changes))
    assert [line.split()[0] for line in added + removed] == [
        "wear",
        "crack",
        "jab",
        "wear",
        "crack",
    ]
    assert (
        added[2] == 'jab = { kind = "attack", cost = 0, effects = [{ type = "hit", value = 3 }] }'
    )
    assert saved_again(in_order(bf.load("kiln.toml"), "wear")) == ([], [])


def test_a_run_holds_only_what_differs_in_its_encounter(folder):
    run = bf.load("kiln-run.toml")
    assert saved_again(run) == ([], [])
    added, removed = saved_again(run.tweak({"cards.ram.cost": 2}))
    assert added == ["[encounter]", 'extends = "kiln.toml"', "[encounter.cards.ram]", "cost = 2"]
    assert removed == ['encounter = "kiln.toml"']
    assert saved_again(bf.load("kiln-run.toml").tweak({"cards.ram.cost": 1})) == (removed, added)


@pytest.mark.parametrize(
    ("name", "found_as"), [("kiln-run.toml", '"../kiln.toml"'), ("kiln-run", '"kiln"')]
)
def test_a_run_finds_its_encounter_from_another_folder(folder, name, found_as):
    (folder / "sub").mkdir()
    run = bf.load(name)
    for each in (run, run.tweak({"cards.ram.cost": 2})):
        assert found_as in bf.save(each, "sub/run.toml").read_text()
        assert bf.load("sub/run.toml") == each


def test_a_workspace_run_uses_the_workspace_encounter(folder):
    workspace.prepare_workspace(folder)
    assert bf.load("kiln-run").encounter.origin == folder.resolve() / "data/kiln.toml"


def test_a_wrong_encounter_is_named(folder):
    edit(folder / "kiln-run.toml", '"kiln.toml"', '"standard.toml"')
    with pytest.raises(bf.FileFormatError, match='Name an encounter, such as "kiln"'):
        bf.load("kiln-run.toml")


def test_runs_and_extensions_follow_a_rename_and_go_back_with_it(hotter, folder):
    kiln, texts = bf.load("kiln.toml"), {p: p.read_text() for p in folder.glob("*.toml")}
    for table, old, new in (
        ("cards", "swing", "hew"),
        ("cards", "ram", "bash"),
        ("enemies", "mite", "tick"),
    ):
        kiln = CardEdits().rename(kiln, (table,), old, new)
    said = write_with_dependents(kiln.origin, saved_bytes(kiln, kiln.origin))
    assert said == ["That also updated hotter.toml and kiln-run.toml, to match."]
    run = bf.load("kiln-run.toml")
    assert (run.validate(), run.rewards["bash"], run.pools["easy"][0]) == ([], 3, ("tick", "tick"))
    assert "[cards.hew]\ncost = 2  # dearer" in hotter.origin.read_text()
    assert CliRunner().invoke(app, ["history", "kiln.toml", "--restore", "1"]).exit_code == 0
    assert {path: path.read_text() for path in texts} == texts


def test_a_deleted_card_names_the_run_that_it_breaks(folder):
    kiln = bf.load("kiln.toml").tweak({"cards.ram": None})
    (said,) = write_with_dependents(kiln.origin, saved_bytes(kiln, kiln.origin))
    assert re.match(r"Warning: that broke kiln-run.toml.*'ram'", said)


def test_a_draft_of_a_run_keeps_its_order_and_later_changes_to_the_encounter(folder):
    run = bf.load("kiln-run.toml")
    moved = run.tweak({"encounter": in_order(run.encounter, "wear")})
    Drafts(run).keep(moved.tweak({"rewards.ram": 9}), run)
    edit(folder / "kiln.toml", "health = 70", "health = 71")
    (draft,) = Drafts(bf.load("kiln-run.toml")).recovered()
    assert draft.document == moved.tweak({"rewards.ram": 9, "heroes.stoker.health": 71})
    other = run.tweak({"triggers.mend.on": "turn_end"})
    for theirs, ours in ((moved, other), (other, moved)):
        assert with_changes(theirs, run, ours).document == moved.tweak(
            {"triggers.mend.on": "turn_end"}
        )


def test_a_run_resumes_and_its_fight_is_not_saved_alone(folder):
    rng, run = Random(1), bf.load("kiln-run.toml").tweak({"heroes.stoker.health": 900}).start()
    while run.floor < 2:
        run = run.apply(rng.choice(run.legal_actions()))
    resumed = bf.load(bf.save(run, "run.json"))
    assert resumed.apply("end") == run.apply("end")
    path = folder / "run.json"
    path.write_text(json.dumps(json.loads(path.read_text()), sort_keys=True))
    assert bf.load(path) == run
    with pytest.raises(bf.BattleForgeError, match=r"part of a run.*Save the run"):
        bf.save(run.fight, "fight.json")
    assert not (folder / "fight.json").exists()
