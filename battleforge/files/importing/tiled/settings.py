"""What a map says of the scenario as a whole, and the rules that must give way to it."""

from collections.abc import Iterator, Mapping
from itertools import count

from battleforge.core.errors import BattleForgeError
from battleforge.core.text.cells import CellError, exact_text_in, whole_in
from battleforge.core.text.words import listed, shown
from battleforge.files.importing.imported import catalog_in, id_of
from battleforge.formulas.scripts import as_text
from battleforge.tactics.grid.grids import Grid
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.limits import MAX_TEAM_SIZE
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.sheets.layout import KEYED

Base = Catalog | Scenario

_OUTSIDE = "outside"
# A map's properties take the names that these rules have in a workbook.
_RULES = {key.name: key for key in KEYED["rules"] if key.name == "grid" or "." in key.name}


def with_rules(base: Base, grid: Grid, properties: Mapping[str, object], notes: list[str]) -> Base:
    """With the map's grid, and the rules that its properties name."""
    before = catalog_in(base).grid
    if before.is_hex or grid.is_hex:  # square cells also suit the diagonal grid
        base = base.tweak({"rules.grid": grid.name})
    for name, value in properties.items():
        if key := _RULES.get(name.removeprefix("rules.")):
            path = "rules.grid" if key.name == "grid" else key.name
            try:
                base = base.tweak({path: key.read(value)})
            except (CellError, BattleForgeError) as error:
                notes.append(f"Ignored the map's property {name}: {error}")
    catalog = catalog_in(base)
    if catalog.grid != before:
        notes.append(f"The grid is {catalog.grid.name}, in place of {before.name}.")
    if catalog.rules.skirmish and catalog.grid.name != "square":
        notes.append(
            "The skirmish rules need square tiles, so this scenario alone has rules.skirmish = "
            "false, and weapons play no part. To keep them, draw an orthogonal or isometric map."
        )
        return base.tweak({"rules.skirmish": False})
    return base


def with_filling(base: Base, notes: list[str]) -> tuple[Base, str]:
    """With a terrain that plays like the edge of the board: none can enter it, and all see past."""
    catalog = catalog_in(base)
    if closed := [name for name in catalog.terrain if name not in base.passable]:
        return base, min(closed, key=lambda name: catalog.terrain[name].blocks_sight)
    name = next(each for n in count() if (each := _OUTSIDE + "_" * n) not in catalog.terrain)
    taken = {each.symbol for each in catalog.terrain.values()}
    symbol = next(each for code in count(ord("-")) if (each := chr(code)) not in taken)
    base = base.tweak({f"terrain.{name}": {"symbol": symbol}})
    note = f"Units can enter every terrain, so this scenario alone also has {name}."
    if name in base.passable:
        cost = f"0 if terrain == '{name}' else ({as_text(catalog.movement.cost or 0).strip()})"
        base, note = base.tweak({"movement.cost": cost}), f"{note} Its movement.cost bars that."
    notes.append(note)
    return base, name


def with_settings(
    scenario: Scenario, properties: Mapping[str, object], notes: list[str]
) -> Scenario:
    teams = {id_of(name): name for name in scenario.teams}
    readers = {
        "max_rounds": whole_in,
        "first": lambda team: teams.get(id_of(str(team)), team),
        "name": exact_text_in,
    }
    for name, value in properties.items():
        if read := readers.get(name):
            try:
                scenario = scenario.tweak({name: read(value)})
            except (CellError, BattleForgeError) as error:
                notes.append(f"Ignored the map's property {name}: {error}")
    return scenario


def with_room(scenario: Scenario, has_placed_units: bool, notes: list[str]) -> Scenario:
    """With the limits of its catalog widened, where the map goes past them."""
    allowed = {"a board of this size": dict(_board_limits(scenario))}
    sizes = [len(team.units) for team in scenario.teams.values() if team.units]
    least, most = scenario.catalog.rules.team_size
    wider = [min([least, *sizes]), max(most, min(MAX_TEAM_SIZE, max(sizes, default=0)))]
    if has_placed_units and wider != [least, most]:
        allowed["teams of this size"] = {"rules.team_size": wider}
    for what, changes in allowed.items():
        if changes:
            said = listed(f"{key} = {shown(value)}" for key, value in changes.items())
            notes.append(f"To allow {what}, this scenario alone has {said}.")
            scenario = scenario.tweak(changes)
    return scenario


def _board_limits(scenario: Scenario) -> Iterator[tuple[str, object]]:
    rules, board = scenario.catalog.rules, scenario.board
    sizes = (*rules.board_size, board.width, board.height)
    if (min(sizes), max(sizes)) != rules.board_size:
        yield "rules.board_size", [min(sizes), max(sizes)]
    if rules.square_board and board.width != board.height:
        yield "rules.square_board", False
