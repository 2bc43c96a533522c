"""A Tiled map, as the draft of a scenario."""

import os
from collections.abc import Mapping, Sequence
from numbers import Integral
from pathlib import Path

from battleforge.core.documents import UNTITLED
from battleforge.core.errors import UsageError
from battleforge.core.models import shown
from battleforge.files.disk import as_path
from battleforge.files.importing.imported import Base, Imported, catalog_in, id_of, loaded_base
from battleforge.files.importing.tiled.layers import Area, Layers
from battleforge.files.importing.tiled.reading import read_map
from battleforge.files.importing.tiled.terrain import Legend, terrain_rows
from battleforge.tactics.catalog import Catalog
from battleforge.tactics.editing.blank import passable_regions, require_pieces, scenario_on
from battleforge.tactics.limits import MAX_BOARD_SIDE
from battleforge.tactics.scenario import Scenario

_USUAL_CROP = 16


def tiled_map(
    source: str | os.PathLike[str],
    base: Base = "standard",
    *,
    terrain: Mapping[int | str, str] | None = None,
    crop: Sequence[int] | None = None,
) -> Imported[Scenario]:
    """Read an orthogonal map from Tiled: a .tmx, .tmj or .json file.

    The result's `.design` is a scenario on the catalog `base`, with two stand-in teams, and its
    `.notes` say what was left out. A tile's class or `terrain` property names its terrain, or else
    `terrain={30: "forest", "1-14": "open"}` does. `crop=(x, y, width, height)` takes a part.
    If `base` is a scenario, the result is that scenario with this map.
    """
    path, start = as_path(source), loaded_base(base)
    catalog = catalog_in(start)
    require_pieces(catalog)
    if not isinstance(terrain, Mapping | None):
        raise UsageError(f'terrain is a dict such as {{30: "forest"}}, not {shown(terrain)}.')
    tiled = read_map(path)
    legend, layers = Legend(terrain or {}, tiled.tilesets, catalog, path), Layers(tiled, path)
    area = _board_area(layers.extent(), crop, path)
    rows, tile_notes = terrain_rows(layers.patches, area, legend)
    if isinstance(start, Scenario):
        scenario = start.tweak({"map": "\n".join(rows)})
        team_notes = [f"All but the map is as in {start.id}."]
    else:
        scenario = scenario_on(catalog, rows).tweak({"id": id_of(path.stem) or UNTITLED})
        team_notes = _stand_in_notes(scenario)
    changes = _rules_allowing(catalog, area)
    said = " and ".join(f"{key} = {shown(value)}" for key, value in changes.items())
    corner = f" Its tile 0,0 is {area.x},{area.y} in Tiled." * bool(area.x or area.y)
    notes = (
        f"Imported a map of {area.width}x{area.height} tiles.{corner}",
        *tile_notes,
        *layers.notes,
        *[f"To allow a board of this size, this scenario alone has {said}."] * bool(changes),
        *team_notes,
    )
    return Imported(scenario.tweak(changes), notes)


def _stand_in_notes(scenario: Scenario) -> list[str]:
    regions = passable_regions(scenario.board)
    if not regions:
        return ["No tile is passable, so the teams have no units. Give some tiles another terrain."]
    notes = ["The two teams are stand-ins. Set the zones, units and goal with bf.edit."]
    if len(regions) > 1:
        notes.append(
            f"No path joins the map's {len(regions)} stretches of ground. "
            "Both teams are on the largest."
        )
    return notes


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
    is_whole = isinstance(crop, Sequence) and all(isinstance(each, Integral) for each in crop)
    if not is_whole or len(crop) != 4:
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
