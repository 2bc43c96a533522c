"""Files as designers write them, in several styles."""

from pathlib import Path

import battleforge as bf
from battleforge.tactics.model.catalog import Catalog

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
