"""A Tiled map, as the draft of a scenario."""

import os
from collections.abc import Iterator, Mapping, Sequence
from numbers import Integral
from pathlib import Path

from battleforge.core.errors import FileFormatError, UsageError
from battleforge.core.model.documents import UNTITLED
from battleforge.core.text.words import listed, shown
from battleforge.files.disk import as_path
from battleforge.files.importing.imported import (
    Base,
    Imported,
    catalog_in,
    id_of,
    loaded_base,
    with_warnings,
)
from battleforge.files.importing.tiled.layers import Area, Layers
from battleforge.files.importing.tiled.notes import (
    how_to_show,
    layer_notes,
    tile_notes,
    without_terrain,
)
from battleforge.files.importing.tiled.reading import read_map
from battleforge.files.importing.tiled.redrawing import ground_shift, moves, shift_note
from battleforge.files.importing.tiled.stacks import Stacks
from battleforge.files.importing.tiled.terrain import Legend
from battleforge.files.importing.tiled.tilesets import Tilesets
from battleforge.tactics.editing.blank import (
    own_archetypes,
    passable_regions,
    require_pieces,
    scenario_on,
)
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.limits import MAX_BOARD_SIDE
from battleforge.tactics.model.scenario import Scenario

_USUAL_CROP = 16


def tiled_map(
    source: str | os.PathLike[str],
    base: Base = "standard",
    *,
    terrain: Mapping[int | str, str] | None = None,
    layers: Mapping[str, str] | None = None,
    crop: Sequence[int] | None = None,
    shift: Sequence[int] | None = None,
) -> Imported[Scenario]:
    """Read an orthogonal map from Tiled: a .tmx, .tmj or .json file.

    The result's `.design` is a scenario on the catalog `base`, with two stand-in teams, and its
    `.notes` say what was left out. A class, a `terrain` property or a terrain set names a tile's
    terrain, or else `terrain={30: "forest", "1-14": "open"}` does. `layers` gives a layer a
    terrain, or "show" or "hide". `crop=(x, y, width, height)` takes a part.

    If `base` is a scenario, the result is that scenario with this map. Its units, zones and goal
    move with the ground, or else by `shift=(x, y)`.
    """
    path, start = as_path(source), loaded_base(base)
    catalog = catalog_in(start)
    require_pieces(catalog)
    _require_options(start, terrain, layers, shift)
    tiled = read_map(path)
    legend = Legend(terrain or {}, Tilesets(tiled, path), catalog, path)
    found = Layers(tiled, path, legend.layer_choices(layers or {}))
    if not found.has_tiles:
        advice = how_to_show(found, legend) if found.hidden else "Paint a tile layer."
        raise FileFormatError(f"{path} shows no tile. {advice}")
    area = _board_area(found.extent(), crop, path)
    stacks = Stacks(found.read, area, legend)
    if stacks.bare and legend.rest is None:
        raise FileFormatError(without_terrain(stacks, found))
    if isinstance(start, Scenario):
        scenario, team_notes = _redrawn(start, stacks.rows(), area, shift)
    else:
        scenario = scenario_on(catalog, stacks.rows()).tweak({"id": id_of(path.stem) or UNTITLED})
        team_notes = list(_stand_in_notes(scenario))
    changes = _rules_allowing(catalog, area)
    said = " and ".join(f"{key} = {shown(value)}" for key, value in changes.items())
    corner = f" Its tile 0,0 is {area.x},{area.y} in Tiled." * bool(area.x or area.y)
    notes = (
        f"Imported a map of {area.width}x{area.height} tiles.{corner}",
        *tile_notes(stacks, found),
        *layer_notes(found, legend),
        *[f"To allow a board of this size, this scenario alone has {said}."] * bool(changes),
        *team_notes,
    )
    origin = [area.x, area.y] if tiled.infinite or crop is not None else None
    return with_warnings(scenario.tweak(changes | {"map_origin": origin}), notes)


def _require_options(
    base: Catalog | Scenario, terrain: object, layers: object, shift: object
) -> None:
    if not isinstance(terrain, Mapping | None):
        raise UsageError(f'terrain is a dict such as {{30: "forest"}}, not {shown(terrain)}.')
    if not isinstance(layers, Mapping | None):
        raise UsageError(f'layers is a dict such as {{"walls": "blocking"}}, not {shown(layers)}.')
    if shift is not None and not _is_numbers(shift, 2):
        raise UsageError(f"The shift {shown(shift)} is not two whole numbers, as in --shift 0,4.")
    if shift is not None and not isinstance(base, Scenario):
        raise UsageError("--shift moves the units of a scenario. Name one with --base.")


def _is_numbers(value: object, count: int) -> bool:
    items = value if isinstance(value, Sequence) else ()
    return len(items) == count and all(isinstance(each, Integral) for each in items)


def _redrawn(
    before: Scenario, rows: Sequence[str], area: Area, given: Sequence[int] | None
) -> tuple[Scenario, list[str]]:
    shift = ground_shift(before, rows, area) if given is None else (int(given[0]), int(given[1]))
    scenario = before.tweak({"map": "\n".join(rows)})
    if shift == (0, 0):
        notes = [f"All but the map is as in {before.id}."]
        if given is None and area[2:] != (before.board.width, before.board.height):
            notes.append(
                "The map's size has changed. If the ground moved too, import it again with a "
                "shift for the units, as in --shift 0,4 for 4 down."
            )
        return scenario, notes
    notes = [shift_note(shift, given is not None), f"All else is as in {before.id}."]
    return scenario.tweak(moves(scenario, shift)), notes


def _stand_in_notes(scenario: Scenario) -> Iterator[str]:
    regions = passable_regions(scenario.board, scenario.passable)
    if not regions:
        yield "No tile is passable, so the teams have no units. Give some tiles another terrain."
        return
    kinds = {unit.archetype: unit.weapons for _, unit in scenario.placements()}
    members = (f"{kind} ({listed(arms)})" if arms else kind for kind, arms in kinds.items())
    each = f", each with {listed(members)}" * bool(kinds)
    yield f"The two teams are stand-ins{each}. Set the zones, units and goal with bf.edit."
    archetypes = scenario.catalog.archetypes
    if immobile := [kind for kind in kinds if archetypes[kind].bounds("speed").default == 0]:
        yield (
            f"Both teams have {listed(immobile)}, which cannot move, so matches may go undecided. "
            "In one team, put other units in their place."
        )
    if absent := [name for name in own_archetypes(scenario.catalog) if name not in kinds]:
        yield f"They have no room for {listed(absent)}."
    if len(regions) > 1:
        yield (
            f"No path joins the map's {len(regions)} stretches of ground. "
            "Both teams are on the largest."
        )


def _board_area(extent: Area, crop: Sequence[int] | None, path: Path) -> Area:
    example = extent._replace(
        width=min(extent.width, _USUAL_CROP), height=min(extent.height, _USUAL_CROP)
    )
    size = f"{extent.width}x{extent.height} tiles from {extent.x},{extent.y}"
    advice = f"Give x, y, width and height, as in --crop {example}."
    if crop is None:
        if not 0 < min(extent[2:]) <= max(extent[2:]) <= MAX_BOARD_SIDE:
            raise UsageError(
                f"{path} has {size}, but each side of a board is from 1 to {MAX_BOARD_SIDE}. "
                f"Take a part of it. {advice}"
            )
        return extent
    if not _is_numbers(crop, 4):
        raise UsageError(f"The crop {shown(crop)} is not four whole numbers. {advice}")
    area = Area(*map(int, crop))
    if not 0 < min(area[2:]) <= max(area[2:]) <= MAX_BOARD_SIDE:
        raise UsageError(f"--crop {area}: each side is from 1 to {MAX_BOARD_SIDE}. {advice}")
    if area.overlap(extent) != area:
        raise UsageError(f"--crop {area} leaves {path}, which has {size}. {advice}")
    return area


def _rules_allowing(catalog: Catalog, area: Area) -> dict[str, object]:
    rules, changes = catalog.rules, dict[str, object]()
    sizes = (*rules.board_size, area.width, area.height)
    if (min(sizes), max(sizes)) != rules.board_size:
        changes["rules.board_size"] = [min(sizes), max(sizes)]
    if rules.square_board and area.width != area.height:
        changes["rules.square_board"] = False
    return changes
