"""What any release saved must open, whole, in every later one. Add files; never change one.

To freeze `name.toml`, put it in `tests/frozen/` and run `python -m tests.files.test_frozen
name.toml`, which writes what it means to `name.toml.meaning.json`.
"""

import json
import shutil
import sys

import pytest

import battleforge as bf
from battleforge.core.model.documents import Document
from battleforge.files.editing import drafts
from battleforge.files.formats import DESIGNS
from battleforge.files.loading import FORMATS
from battleforge.tactics.rules.events import Struck
from tests.support import FROZEN

# What each file meant when it was frozen, with the defaults of that day filled in.
MEANINGS = json.loads((FROZEN / "meanings.json").read_text(encoding="utf-8"))
SUFFIX = ".meaning.json"
MEANINGS |= {
    path.name.removesuffix(SUFFIX): json.loads(path.read_text(encoding="utf-8"))
    for path in sorted(FROZEN.glob(f"*{SUFFIX}"))
}


def meaning(loaded):
    if isinstance(loaded, Document):
        return {"format": loaded.FORMAT, **loaded.to_data()}
    outcome = {"winner": loaded.winner, "is_over": loaded.is_over, "actions": len(loaded.history)}
    return {"format": "battleforge.match/1", "game": loaded.design.FORMAT, **outcome}


def within(new, old):
    """`new`, without the keys that formats have gained since."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: within(new[key], old[key]) for key in new if key in old}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(within, new, old))
    return new


@pytest.mark.parametrize("name", MEANINGS)
def test_it_opens_with_the_same_meaning_and_saves_again(name, tmp_path):
    home = shutil.copytree(FROZEN, tmp_path / "old")
    loaded = bf.load(home / name)
    assert within(meaning(loaded), MEANINGS[name]) == MEANINGS[name]
    assert bf.load(bf.save(loaded, home / f"again-{name}")) == loaded
    assert not isinstance(loaded, Document) or loaded.validate() == []


def test_every_format_and_every_game_has_a_file():
    saved = {path.name for path in FROZEN.iterdir() if not path.name.endswith(SUFFIX)}
    drafted = {path.name for path in FROZEN.glob("draft-*.json")}  # each has a test of its own
    assert saved == {*MEANINGS, "meanings.json", *drafted}
    assert {each["format"] for each in MEANINGS.values()} == {*FORMATS}
    assert {each["game"] for each in MEANINGS.values() if "game" in each} == {*DESIGNS}


def test_the_matches_end_as_they_did():
    fight, game = (bf.load(FROZEN / f"{name}-1.json") for name in ("fight", "campaign"))
    assert (fight.winner, fight.hero.health, fight.hand) == ("hero", 2, ("jab", "jab", "parry"))
    assert ([raid.strength for raid in game.raids], game.gold) == ([18, 24, 38, 43, 52, 64], 98)
    match = bf.load(FROZEN / "match-1.json")
    assert (match.winner, match.round, match.seed) == ("raiders", 10, 1)


def test_the_matches_on_their_own_battlefields_end_as_they_did():
    ends = {
        name: (match.winner, match.reason, match.round, [unit.health for unit in match.units])
        for name in ("alternate", "initiative")
        for match in [bf.load(FROZEN / f"match-{name}.json")]
    }
    assert ends == {
        "alternate": ("herders", "score", 6, [10, 0, 0, 12, 0, 0]),
        "initiative": ("herders", "eliminated", 8, [4, 9, 0, 0, 0, 0]),
    }


def test_the_match_with_own_rules_ends_as_it_did():
    match = bf.load(FROZEN / "match-own-rules.json")
    assert (match.winner, match.round) == ("trolls", 7)
    ends = [(unit.health, unit.stats["trophies"]) for unit in match.units]
    assert ends == [(0, 0), (0, 1), (0, 1), (8, 3)]
    strikes = [(step.action.unit, each) for step in match._steps for each in step.all_of(Struck)]
    free = [each for _, each in strikes if each.is_free]
    counters = [each for actor, each in strikes if each.unit != actor and not each.is_free]
    assert (len(strikes), len(free), len(counters)) == (19, 4, 6)


def test_the_fight_with_own_rules_and_the_run_end_as_they_did():
    fight, run = (bf.load(FROZEN / f"{name}.json") for name in ("fight-own-rules", "run-played-1"))
    assert (fight.winner, fight.round, fight.hero.health, len(fight.enemies)) == ("hero", 5, 62, 4)
    assert (fight.exhaust_pile, fight.hero.own["trophies"]) == (("hone", "silt"), 1)
    assert (run.reason, run.relics, run.lasting) == ("finished", ("creel", "lamp"), {"trophies": 3})
    assert [visit.health for visit in run.visits] == [71, 80, 80, 80, 80, 71]
    assert [visit.cards for visit in run.visits[2:5]] == [("plank",), ("gaff",), ("gaff",)]


@pytest.mark.parametrize("name", ["catalog-own-rules", "encounter-own-rules"])
def test_own_rules_mean_the_same_in_a_workbook(name):
    assert bf.load(FROZEN / f"{name}.xlsx") == bf.load(FROZEN / f"{name}.toml")


def test_the_draft_is_recovered(folder):
    (folder / drafts.FOLDER).mkdir()
    shutil.copy(FROZEN / "draft-1.json", folder / drafts.FOLDER)
    clearing = bf.load("clearing.toml")
    (draft,) = drafts.Drafts(clearing).recovered()
    assert draft.document == clearing.tweak({"max_rounds": 11})


if __name__ == "__main__":
    for frozen in sys.argv[1:]:
        meant = json.dumps(meaning(bf.load(FROZEN / frozen)), ensure_ascii=False)
        with (FROZEN / f"{frozen}{SUFFIX}").open("x", encoding="utf-8") as file:
            file.write(f"{meant}\n")
