"""Random edits to a hand-written file keep its data, order and comments."""

import re
import tomllib
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import battleforge as bf
from battleforge.tactics.model.scenario import Scenario
from tests.files.toml_text.hand_written import (
    ENTRIES,
    FILES,
    MINE,
    TABLES,
    moved,
    opened,
    renamed,
    saved,
)
from tests.support import unit

pytestmark = pytest.mark.usefixtures("folder")


class Editor:
    """Makes random edits, and notes which of the file's first ids they delete."""

    def __init__(self, design, draw):
        self.design, self.draw = design, draw
        self.first_ids, self.deleted = {}, set()
        self.new_ids = (f"{start}{n}" for n in count() for start in ("new", "né'"))

    def pick(self, choices):
        return self.draw(st.sampled_from(list(choices)))

    def tweak(self, changes):
        self.design = self.design.tweak(changes)

    def rename(self, old):
        new = next(self.new_ids)
        self.first_ids[new] = self.first_ids.get(old, old)
        return new

    def forget(self, old):
        self.deleted.add(self.first_ids.get(old, old))

    def edit_catalog(self):
        table = self.pick(TABLES)
        catalog = getattr(self.design, "catalog", self.design)
        entries = list(getattr(catalog, table).items())
        action = self.pick(["add", "copy", "rename", "delete", "move"] if entries else ["add"])
        place = self.pick(range(len(entries) + 1))
        index = self.pick(range(len(entries) or 1))
        if action in ("add", "copy"):
            entry = ENTRIES[table] if action == "add" else entries[index][1]
            entries.insert(place, (next(self.new_ids), entry))
        elif action == "rename":
            entries[index] = (self.rename(entries[index][0]), entries[index][1])
        elif action == "move":
            entries.insert(place, entries.pop(index))
        elif catalog is self.design or table != "terrain":  # a map needs its terrain
            self.forget(entries.pop(index)[0])
        self.forget("override")
        self.tweak({table: dict(entries)})

    def swap_catalog(self):
        self.forget("override")
        self.tweak({"catalog": bf.load("standard.toml")})

    def edit_team(self):
        teams = self.design.teams
        old = self.pick(teams)
        action = self.pick(["rename", "reverse", "zone"])
        if action == "rename":
            new = self.rename(old)
            targets = renamed(self.design.targets, **{f"win_share.{old}": f"win_share.{new}"})
            self.tweak({"teams": renamed(teams, **{old: new}), "targets": targets})
        elif action == "reverse":
            saved(self.design)  # renamed, changed and moved in one save, a team is a new one
            self.tweak({"teams": dict(reversed([*teams.items()]))})
            saved(self.design)
        else:
            areas = st.sampled_from([[0, 0], [1, 0], [2, 0, 3, 0], [0, 1, 3, 1], [2, 1]])
            self.tweak({f"teams.{old}.zone": self.draw(st.lists(areas, max_size=4))})

    def edit_unit(self):
        ids, team = [each.id for _, each in self.design.placements()], self.pick(self.design.teams)
        action = self.pick(["add", "rename", "delete", "move", "stat"] if ids else ["add"])
        if action == "add":
            new = next(self.new_ids)
            self.tweak({f"units.{new}": unit(new, "defender", 3, 1, team=team)})
            return
        old = self.pick(ids)
        if action == "rename":
            self.tweak({f"units.{old}.id": self.rename(old)})
        elif action == "delete":
            self.forget(old)
            self.tweak({f"units.{old}": None})
        elif action == "move":
            self.design = moved(self.design, old, team)
        else:
            self.tweak({f"units.{old}.health": self.pick([None, 7])})

    def edit_key(self):
        team = self.pick(self.design.teams)
        path, value, owner = self.pick(
            [
                ("name", "Other", "name"),
                ("first", team, "first"),
                ("victory.objective", [2, 1], "objective"),
                ("targets.undecided", [0, 0.1], "undecided"),
                (f"targets.win_share.{team}", [0.4, 0.6], "share"),
            ]
        )
        if self.pick([True, False]):
            self.forget(owner)
            value = None
        self.tweak({path: value})

    def repaint(self):
        self.tweak({"map": f"{self.pick(['.f', '#..~', '..#.'])}\n" * self.pick([1, 2, 3])})

    def edit(self):
        edits = [self.edit_catalog]
        if isinstance(self.design, Scenario):
            edits += [
                self.edit_unit,
                self.edit_team,
                self.edit_key,
                self.swap_catalog,
                self.repaint,
            ]
        self.pick(edits)()


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=10)
@given(data=st.data())
def test_any_edits_keep_the_data_the_order_and_the_comments(name, data):
    editor = Editor(opened(name), data.draw)
    for _ in range(3):
        for _ in range(editor.pick(range(1, 6))):
            editor.edit()
        text = saved(editor.design)
        assert '" # in place\n' in text
        for comment in re.findall(r"# .*", FILES[name]):
            owners = comment.rpartition(":")[0].split()
            assert text.count(comment) == 1 or editor.deleted.intersection(owners)
        inline = tomllib.loads(text).get("catalog")
        if isinstance(inline, dict) and "extends" not in inline:
            for table in TABLES:
                assert list(inline.get(table, ())) == list(getattr(editor.design.catalog, table))
        assert saved(bf.load(MINE)) == text
