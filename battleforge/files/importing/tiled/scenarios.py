"""A Tiled map, as the draft of a scenario."""

import os
from collections.abc import Iterator, Mapping, Sequence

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
from battleforge.files.importing.tiled.frames import Frame, frame_of, is_numbers
from battleforge.files.importing.tiled.layers import Layers
from battleforge.files.importing.tiled.notes import (
    frame_note,
    how_to_show,
    layer_notes,
    tile_notes,
    without_terrain,
)
from battleforge.files.importing.tiled.objects.level import Level
from battleforge.files.importing.tiled.objects.markers import Markers
from battleforge.files.importing.tiled.objects.meanings import Reader
from battleforge.files.importing.tiled.objects.teams import with_level
from battleforge.files.importing.tiled.orientations import ORIENTATIONS
from battleforge.files.importing.tiled.project import CustomTypes
from battleforge.files.importing.tiled.reading import read_map
from battleforge.files.importing.tiled.redrawing import ground_shift, redrawn
from battleforge.files.importing.tiled.settings import (
    with_filling,
    with_room,
    with_rules,
    with_settings,
)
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
from battleforge.tactics.model.scenario import Scenario

_MOST_OBJECT_NOTES = 30


def tiled_map(
    source: str | os.PathLike[str],
    base: Base = "standard",
    *,
    terrain: Mapping[int | str, str] | None = None,
    layers: Mapping[str, str] | None = None,
    crop: Sequence[int] | None = None,
    shift: Sequence[int] | None = None,
) -> Imported[Scenario]:
    """Read a map from Tiled: a .tmx, .tmj or .json file.

    The result's `.design` is a scenario on the catalog `base`, and its `.notes` say what was left
    out. Objects place units, zones and goals. Without them, it has two stand-in teams.

    A class, a `terrain` property or a terrain set names a tile's terrain, or else
    `terrain={30: "forest", "1-14": "open"}` does. `layers` gives a layer a terrain, or "show"
    or "hide". `crop=(x, y, width, height)` takes a part.

    If `base` is a scenario, the result is that scenario with this map. Its units, zones and goals
    move with the ground, or else by `shift=(x, y)`.
    """
    path, start = as_path(source), loaded_base(base)
    require_pieces(catalog_in(start))
    _require_options(start, terrain, layers, shift)
    tiled = read_map(path)
    orientation, types = ORIENTATIONS[tiled.orientation](tiled), CustomTypes(path)
    properties, notes = types.properties(tiled.kind, tiled), list[str]()
    ruled = with_rules(start, orientation.grid, properties, notes)
    legend = Legend(terrain or {}, Tilesets(tiled, path), catalog_in(ruled), types, path)
    found = Layers(tiled, path, legend.layer_choices(layers or {}))
    if not found.has_tiles:
        advice = how_to_show(found, legend) if found.hidden else "Paint a tile layer."
        raise FileFormatError(f"{path} shows no tile. {advice}")
    frame = frame_of(found.extent(), crop, orientation, path)
    stacks = Stacks(found.read, frame.area, legend)
    if stacks.bare and legend.rest is None:
        raise FileFormatError(without_terrain(stacks, found))

    ruled, filling = with_filling(ruled, notes) if frame.added else (ruled, "")
    catalog = catalog_in(ruled)
    symbol = catalog.terrain[filling].symbol if filling else ""
    rows = frame.rows(stacks.symbols(), symbol)
    known = start.team_ids if isinstance(start, Scenario) else ()
    level = Level(catalog, frame, Reader(catalog, types), known)
    level.read(Markers(found, legend, orientation, level.notes), found.with_objects, properties)

    if isinstance(start, Scenario) and isinstance(ruled, Scenario):
        usual = (0, 0) if tiled.infinite else Frame.around(found.extent(), orientation).origin
        offset = ground_shift(start, rows, frame, usual, symbol)
        draft, team_notes = redrawn(ruled, rows, frame, offset, shift)
        team_notes = [*team_notes * (not level.has_two_teams), f"All else is as in {start.id}."]
    else:
        draft = scenario_on(catalog, rows).tweak({"id": id_of(path.stem) or UNTITLED})
        team_notes = [] if level.teams else [*_stand_in_notes(draft)]
    if not level.teams:
        properties.pop("name", None)  # of a map that is only ground, it is seldom a title
    scenario = with_settings(with_level(draft, level, has_stand_ins=not known), properties, notes)
    scenario = with_room(scenario, bool(level.teams), notes)
    origin = frame.origin if tiled.infinite or crop is not None else None
    on_ground = frame_note(frame, filling), *tile_notes(stacks, found), *layer_notes(found, legend)
    every = (*on_ground, *notes, *_fewer(level.notes), *team_notes)
    return with_warnings(scenario.tweak({"map_origin": origin}), every)


def _fewer(notes: Sequence[str]) -> list[str]:
    once = [*dict.fromkeys(notes)]
    more = len(once) - _MOST_OBJECT_NOTES
    return [*once[:_MOST_OBJECT_NOTES], *[f"There are {more} more notes on objects."] * (more > 0)]


def _require_options(
    base: Catalog | Scenario, terrain: object, layers: object, shift: object
) -> None:
    if not isinstance(terrain, Mapping | None):
        raise UsageError(f'terrain is a dict such as {{30: "forest"}}, not {shown(terrain)}.')
    if not isinstance(layers, Mapping | None):
        raise UsageError(f'layers is a dict such as {{"walls": "blocking"}}, not {shown(layers)}.')
    if shift is not None and not is_numbers(shift, 2):
        raise UsageError(f"The shift {shown(shift)} is not two whole numbers, as in --shift 0,4.")
    if shift is not None and not isinstance(base, Scenario):
        raise UsageError("--shift moves the units of a scenario. Name one with --base.")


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
