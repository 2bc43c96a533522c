"""Saving an editor's changes over files that a designer wrote, in several styles."""

import re
import tomllib
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import battleforge as bf
from battleforge.files.toml_text import writer
from battleforge.tactics.catalog import Catalog
from battleforge.tactics.scenario import Scenario
from tests.support import edit, unit

# Each comment starts with the ids of what it belongs to: it may go only if one of them is deleted.
CATALOG_HEAD = """\
# The top of the file.
format = "battleforge.tactics-catalog/1" # in place
id = 'mine'
"""
SCENARIO_HEAD = """\
# The top of the file.
format = "battleforge.scenario/1" # in place
id = 'mine'
name = "Mine" # name: a working title
"""
CATALOGS = {
    "headings": """
# open: all the terrain
[terrain.open] # open: grass
symbol    = "."
move_cost = 1 # open: cheap
# open: hangs below

# wall: above
[terrain.wall]
symbol = "#"

# --- A banner ---

[abilities.heal]
range = 2
radius = 0 # heal: spelt out
target = "ally"
effect = "restore_health"
value = 5
# tank: all the archetypes
[archetypes.tank]
health = [
  10, # tank: lowest
  14, # tank: highest
]
attack = [2, 4]
defense = [3, 5]
speed = [1, 3]

# scout: above
  [ archetypes . "scout" ]
  health = [4, 7]
  # scout: inside
  attack = [1, 3]
  defense = [0, 2]
  speed = [4, 6]
# The end.
""",
    "dotted": """
# open: all the terrain
terrain.open.symbol = "."
terrain.open.move_cost = 1 # open: cheap

# wall: above
terrain.wall.symbol = "#"

[archetypes] # On a heading.
tank.health = [10, 14] # tank: sturdy
tank.attack = [2, 4]
scout.health = [4, 7] # scout: mixed in
tank.defense = [3, 5]
tank.speed = [1, 3]
# scout: inside
scout.attack = [1, 3]
scout.defense = [0, 2]
scout.speed = [4, 6]""",
    "inline": """
terrain = {open = {symbol = ".", move_cost = 1}, wall.symbol = "#"} # On one line.
abilities = {}

[archetypes]
# tank: all the archetypes
tank = { health = [10, 14], attack = [2, 4], defense = [3, 5], speed = [1, 3] } # tank: sturdy
# scout: above
scout = { health = [4, 7], attack = [1, 3], defense = [0, 2], speed = [4, 6] } # scout: quick
""",
    "scattered": """
[archetypes.tank] # tank: sturdy
health = [10, 14]
attack = [2, 4]
defense = [3, 5]
speed = [1, 3]

# open: all the terrain
[terrain]
open = { symbol = ".", move_cost = 1 } # open: cheap

[archetypes] # On a late heading.
# scout: above
scout = { health = [4, 7], attack = [1, 3], defense = [0, 2], speed = [4, 6] }

# wall: above
[terrain.wall]
symbol = "#"
""",
}
SCENARIOS = {
    "headings": """\
# Above the catalog.
catalog = "standard.toml" # The shared numbers.
map = '''
    ..#.
    ....
    ''' # After the map.

# How to win.
[victory]
condition = "hold_objective"
objective = [1, 1] # objective: the middle
rounds = 4 # was 3

[targets]
undecided = [0, 0.05] # undecided: rare
win_share.red = [0.45, 0.55] # red share: fair

# Both teams.
[teams.red] # red: attacks
zone = [ # red: opens
  # red: above a tile
  [0, 0], [1, 0], # red: left
  [2, 0, 3, 0] # red: right
  # red: closes
]
units = [
  # r1: leads
  { id = "r1", archetype = "scout", at = [0, 0] }, # r1: fast
  { id = "r2", archetype = "striker", at = [1, 0] }, # r2: hits
]

# blue: above
[teams.blue]
zone = [[0, 1, 3, 1]] # blue: a row
units = [{ id = "b1", archetype = "support", at = [0, 1] }]
""",
    "rows": '''\
map = """
..#.
...."""

[teams.red]
zone = [[0, 0, 3, 0]] # red: a row

[teams.blue]
zone = [[0, 1, 3, 1]]

# r1: leads
[[teams.red.units]]
id = "r1" # r1: fast
archetype = "scout"
at = [0, 0] # r1: a corner

# b1: alone
[[teams.blue.units]] # b1: heals
id = "b1"
archetype = "support"
at = [0, 1]

[[teams.red.units]]
id = "r2"
# r2: hits
archetype = "striker"
at = [1, 0]

# How to win.
[victory]
condition = "eliminate_all"

[targets.win_share]
red = [0.45, 0.55] # red share: fair

# Above the catalog.
[catalog]
extends = "standard.toml" # The shared numbers.
''',
    "dotted": """\
catalog.extends = "standard.toml" # The shared numbers.
catalog.archetypes.striker.attack = [3, 5] # override: weaker
map = "..#.\\n...." # After the map.
victory.condition = "eliminate_all" # How to win.
targets."win_share.red" = [0.45, 0.55] # red share: fair

# Both teams.
teams.red.zone = [[0, 0, 3, 0]]
teams.red.units = [
    {id="r1", archetype="scout", at=[0,0]}, # r1: fast
    # r2: hits
    {id="r2", archetype="striker", at=[1,0]}
]

# blue: above
teams.blue.zone = [[0, 1, 3, 1]] # blue: a row
teams.blue.units = [{id="b1", archetype="support", at=[0,1]}]
""",
    "inline": """\
catalog = { extends = "standard.toml", archetypes.striker.attack = [3, 5] } # The shared numbers.
map = '''..#.
....'''
victory = { condition = "eliminate_all" } # How to win.
teams = { red = { zone = [[0, 0] # red: left
                         ,[1, 0]], units = [
  { id = "r1", archetype = "scout", at = [0, 0] }, # r1: fast
  { id = "r2", archetype = "striker", at = [1, 0] }, # r2: hits
] }, blue = { zone = [], units = [] } } # Both teams.
""",
}
FILES = {f"catalog {style}": CATALOG_HEAD + text for style, text in CATALOGS.items()} | {
    f"scenario {style}": SCENARIO_HEAD + text for style, text in SCENARIOS.items()
}
MINE = Path("mine.toml")
TABLES = ("terrain", "abilities", "archetypes")
ENTRIES = {
    "terrain": {"symbol": "^", "cover": True},
    "abilities": {"range": 1, "target": "enemy", "effect": "deal_damage", "value": 9},
    "archetypes": {"health": [1, 2], "attack": [7, 8], "defense": [7, 8], "speed": [7, 8]},
}

pytestmark = pytest.mark.usefixtures("folder")


def opened(name):
    MINE.write_text(FILES[name])
    return bf.load(MINE)


def saved(design, path=MINE):
    """Save, check that it loads as it was and in order, and give the text."""
    bf.save(design, path)
    loaded = bf.load(path)
    assert loaded == design
    text = Path(path).read_text()
    if isinstance(design, Catalog):
        assert all(list(getattr(loaded, each)) == list(getattr(design, each)) for each in TABLES)
    return text


def renamed(table, **names):
    return {names.get(key, key): value for key, value in table.items()}


def moved(design, unit_id, team, **changes):
    (data,) = [each.to_data() for _, each in design.placements() if each.id == unit_id]
    return design.tweak({f"units.{unit_id}": data | {"team": team} | changes})


@pytest.mark.parametrize("name", FILES)
def test_an_unchanged_file_saves_byte_for_byte(name):
    assert saved(opened(name)) == FILES[name]


@pytest.mark.parametrize("name", FILES)
def test_one_changed_number_changes_one_line(name):
    path = "archetypes.tank.health.1" if "catalog" in name else "units.r2.at.0"
    text = saved(opened(name).tweak({path: 99}))
    assert text.replace("99", "14" if "catalog" in name else "1") == FILES[name]


@pytest.mark.parametrize("style", CATALOGS)
def test_entries_are_renamed_in_place(style):
    catalog = opened(f"catalog {style}")
    changes = {
        "archetypes": renamed(catalog.archetypes, tank="ogre"),
        "terrain": renamed(catalog.terrain, open="lawn", wall="rock"),
    }
    expected = FILES[f"catalog {style}"]
    for old, new in [("tank", "ogre"), ("open", "lawn"), ("wall", "rock")]:
        expected = re.sub(f"{old}(?!:)", new, expected)
    assert saved(catalog.tweak(changes)) == expected


@pytest.mark.parametrize("style", SCENARIOS)
def test_teams_and_units_are_renamed_in_place(style):
    scenario = opened(f"scenario {style}")
    changes = {
        "teams": renamed(scenario.teams, red="gold", blue="grey"),
        "targets": renamed(scenario.targets, **{"win_share.red": "win_share.gold"}),
        "units.r1.id": "g1",
    }
    expected = FILES[f"scenario {style}"].replace('"r1"', '"g1"')
    for old, new in [("red", "gold"), ("blue", "grey")]:
        expected = re.sub(rf"(?<!# )\b{old}\b", new, expected)
    assert saved(scenario.tweak(changes)) == expected


def test_a_rename_is_told_from_a_delete_and_an_add_beside_it():
    catalog = opened("catalog inline")
    spy = catalog.archetypes["scout"].to_data() | {"speed": [5, 6]}
    text = saved(catalog.tweak({"archetypes": {"spy": spy, "imp": ENTRIES["archetypes"]}}))
    assert "# tank: all the archetypes\n# scout: above\nspy = " in text
    assert "[5, 6] } # scout: quick\nimp = { health = [1, 2]," in text
    assert "sturdy" not in text


@pytest.mark.parametrize("entry", ["terrain.open", "terrain.blocking", "archetypes.scout"])
def test_deleting_an_entry_leaves_the_comments_above_their_groups(entry):
    before = Path("standard.toml").read_text()
    text = saved(bf.load("standard.toml").tweak({entry: None}), "standard.toml")
    assert text == re.sub(rf"\[{entry}\]\n(.+\n)+\n?", "", before).rstrip() + "\n"


def test_deleting_an_entry_takes_only_its_own_comments():
    text = saved(opened("catalog headings").tweak({"terrain.wall": None, "abilities.heal": None}))
    assert "below\n\n# --- A banner ---\n\n# tank: all the archetypes\n[archetypes.tank]" in text
    assert "wall" not in text


def test_a_new_entry_follows_its_siblings_and_leaves_the_next_comment_alone():
    before = Path("standard.toml").read_text()
    catalog = bf.load("standard.toml").tweak({"abilities.zap": ENTRIES["abilities"]})
    zap = '[abilities.zap]\nrange = 1\ntarget = "enemy"\neffect = "deal_damage"\nvalue = 9\n\n'
    assert saved(catalog, "standard.toml") == before.replace("# Each stat", zap + "# Each stat")


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("headings", '# open: hangs below\n\n[terrain.hill]\nsymbol = "^"\ncover = true\n\n# wall'),
        ("dotted", 'cheap\n\nterrain.hill.symbol = "^"\nterrain.hill.cover = true\n\n# wall'),
        ("inline", '1}, hill = { symbol = "^", cover = true }, wall.symbol'),
        ("scattered", 'cheap\nhill = { symbol = "^", cover = true }\n\n[archetypes]'),
    ],
)
def test_a_new_entry_takes_the_style_of_its_neighbour(style, expected):
    catalog = opened(f"catalog {style}")
    first, last = catalog.terrain.items()
    terrain = dict([first, ("hill", ENTRIES["terrain"]), last])
    assert expected in saved(catalog.tweak({"terrain": terrain}))


def test_a_reordered_entry_takes_its_comments_along():
    catalog = opened("catalog inline")
    text = saved(catalog.tweak({"archetypes": dict(reversed([*catalog.archetypes.items()]))}))
    assert re.search(r"# scout: above\nscout = .* # scout: quick\n.*\ntank = .* # tank", text)


def test_an_optional_key_does_not_inherit_the_comment_of_another():
    text = saved(opened("scenario headings").tweak({"name": None, "first": "red"}))
    name = 'name = "Mine" # name: a working title\n'
    expected = FILES["scenario headings"].replace(name, "")
    assert text == expected.replace("map = ", 'first = "red"\nmap = ')


def test_a_repainted_map_keeps_its_indent_quotes_and_comment():
    text = saved(opened("scenario headings").tweak({"map": "f.#\n...\n~~~"}))
    assert "map = '''\n    f.#\n    ...\n    ~~~\n    ''' # After the map.\n" in text


def test_a_rewritten_zone_keeps_its_comments():
    text = saved(opened("scenario headings").tweak({"teams.red.zone": [[0, 0], [1, 1]]}))
    zone = "[0, 0], [1, 1] # red: left\n  # red: right\n  # red: closes\n]"
    assert f"zone = [ # red: opens\n  # red: above a tile\n  {zone}" in text


def test_a_unit_takes_its_comments_to_its_new_team():
    text = saved(moved(opened("scenario rows"), "r1", "blue", id="b2"))
    b2 = 'id = "b2" # r1: fast\narchetype = "scout"\nat = [0, 0] # r1: a corner\n'
    assert f"at = [0, 1]\n\n# r1: leads\n[[teams.blue.units]]\n{b2}\n" in text
    assert text.count("# r1: leads") == 1


def test_a_unit_does_not_inherit_the_comments_of_one_that_it_replaces():
    scenario = opened("scenario rows").tweak({"units.b1": None})
    text = saved(moved(scenario, "r2", "blue"))
    assert "b1" not in text
    assert '[\n  # r2: hits\n  { id = "r2", archetype = "striker", at = [1, 0] },\n]' in text


def test_the_catalog_becomes_a_table_and_a_reference_again():
    text = saved(opened("scenario headings").tweak({"abilities.heal.value": 4}))
    assert '# Above the catalog.\n[catalog] # The shared numbers.\nextends = "standard' in text
    assert "value = 4\n\n# How to win.\n[victory]" in text
    edit(MINE, "value = 4", "value = 4 # goes with the difference")
    assert saved(bf.load(MINE).tweak({"abilities.heal.value": 5})) == FILES["scenario headings"]


def test_one_difference_does_not_inherit_the_comment_of_another():
    changes = {"archetypes.striker.attack": [4, 6], "archetypes.scout.speed": [1, 2]}
    assert "weaker" not in saved(opened("scenario dotted").tweak(changes))


def test_an_edit_that_goes_wrong_falls_back_to_a_fresh_layout(monkeypatch):
    monkeypatch.setattr(writer, "_edited", lambda text, *_: text)
    text = saved(opened("scenario rows").tweak({"max_rounds": 9}))
    assert text.startswith("# The top of the file.\n# in place\n")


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
