"""What the import of a map says of its tiles and layers, with the options that change it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from battleforge.core.errors import bulleted
from battleforge.core.text.words import counted, listed
from battleforge.files.importing.imported import id_of
from battleforge.files.importing.tiled.frames import Frame
from battleforge.files.importing.tiled.layers import EMPTY, SHOW, Layers, TileLayer
from battleforge.files.importing.tiled.project import NO_PROJECT
from battleforge.files.importing.tiled.stacks import PlacedTile, Stacks
from battleforge.files.importing.tiled.terrain import REST, Legend
from battleforge.tactics.grid.board import Tile as Cell
from battleforge.tactics.grid.board import reading_order, tile_text

MOST_TILES_DESCRIBED = 12

Tiles = Mapping[PlacedTile, list[Cell]]


def without_terrain(stacks: Stacks, layers: Layers) -> str:
    """The error for cells that nothing gives a terrain."""
    legend, cells = stacks.legend, defaultdict[int, set[Cell]](set)
    for placed, each in stacks.bare.items():
        cells[placed.number].update(each)
    commonest = sorted(cells, key=lambda number: (-len(cells[number]), number))
    lines = [
        f"tile {legend.label(number)}: {counted(len(cells[number]), 'cell')}, "
        f"the first at {tile_text(min(cells[number], key=reading_order))}"
        for number in commonest[:MOST_TILES_DESCRIBED]
    ]
    if rarer := commonest[MOST_TILES_DESCRIBED:]:
        lines.append(f"and the tiles {_labels(rarer, legend)}")
    colours = filter(None, legend.tilesets.entry(commonest[0]).colours)
    example = next(
        (c.name for c in colours if _is_nameable(c.name) and not legend.terrain_of_colour(c)), None
    )
    advice = [
        "Give each tile a class or a `terrain` property in Tiled, or name it here, as in "
        f"{_option('--terrain', example or str(commonest[0]), legend.plain)}.",
        *_upper_layers(stacks, stacks.bare, layers),
        *_classes(stacks.bare, legend),
        *legend.layer_problems,
        f"--terrain {REST}={legend.plain} covers the cells that you leave without one. "
        f"{legend.catalog.id} has {listed(legend.catalog.terrain)}.",
    ]
    summary = f"{legend.path}: no tile gives a terrain in {_bare_cells(stacks)}:{bulleted(lines)}"
    return "\n".join([summary, *advice])


def frame_note(frame: Frame, filling: str) -> str:
    corner = frame.area.x, frame.area.y
    note = f"Imported a map of {frame.width}x{frame.height} tiles."
    if not frame.added:
        return note + f" Its tile 0,0 is {tile_text(corner)} in Tiled." * any(corner)
    cause = (
        "To keep the hexes in their places"
        if frame.orientation.grid.is_hex
        else "Turned by 45 degrees"
    )
    return (
        f"{note} {cause}, it needs {counted(frame.added, 'more tile')} at its edges, made "
        f"{filling}. Its tile {tile_text(frame.tile(corner))} is {tile_text(corner)} in Tiled."
    )


def tile_notes(stacks: Stacks, layers: Layers) -> Iterator[str]:
    legend = stacks.legend
    if stacks.bare:
        tiles = _labels({placed.number for placed in stacks.bare}, legend)
        yield f"Made {_bare_cells(stacks)} {legend.rest}, as the rest: tiles {tiles}."
    if stacks.ignored:
        tiles = _labels({placed.number for placed in stacks.ignored}, legend)
        yield f"These tiles have no terrain, so what is under them counts: {tiles}."
    unread = {**stacks.bare, **stacks.ignored}
    yield from _upper_layers(stacks, unread, layers)
    yield from _classes(unread, legend)
    yield from legend.layer_problems
    if legend.evenly_split:
        yield (
            "These tiles are half one terrain and half another, and count as the easier to cross: "
            f"{_numbers(legend.evenly_split)}. --terrain names another by the tile's number."
        )
    if stacks.large:
        sizes = (f"{n} ({each.width}x{each.height})" for n, each in sorted(stacks.large.items()))
        yield f"These large tiles count in every cell that they cover: {listed(sizes)}."
    yield from _idle_options(stacks)


def layer_notes(layers: Layers, legend: Legend) -> Iterator[str]:
    for what, each in layers.ignored.items():
        yield f"Ignored {what}: {listed(map(repr, each))}."
    if layers.hidden:
        names = listed(map(repr, layers.hidden))
        yield f"Ignored the hidden layers: {names}. {how_to_show(layers, legend)}"


def how_to_show(layers: Layers, legend: Legend) -> str:
    name = next((each for each in layers.hidden if _can_choose(each, layers)), None)
    if name is None:
        return "To read one, give it a name of its own in Tiled, or show it there."
    terrain = legend.likely_obstacle(name)
    return (
        f"{_option('--layer', name, SHOW)} reads its tiles, and "
        f"{_option('--layer', name, terrain)} makes them all {terrain}."
    )


def _upper_layers(stacks: Stacks, tiles: Tiles, layers: Layers) -> Iterator[str]:
    """A tile over the ground may be a flower or a wall, and only its designer knows."""
    numbers = defaultdict[TileLayer, set[int]](set)
    for placed, cells in tiles.items():
        if placed.layer and any(
            stacks.stacks[cell][-1].layer is not placed.layer for cell in cells
        ):
            numbers[placed.layer].add(placed.number)
    for layer in [each for each in stacks.layers if each in numbers][:MOST_TILES_DESCRIBED]:
        name = layer.lineage[0].name
        on_layer = {n for stack in stacks.stacks.values() for n, on in stack if on is layer}
        terrain = stacks.legend.likely_obstacle(name)
        if numbers[layer] == on_layer and _can_choose(name, layers):
            option = _option("--layer", name, terrain)
        else:
            option = f"--terrain {_numbers(numbers[layer], ',')}={terrain}"
        yield f"If those on the layer {name!r} are more than decoration, use {option}."
        if any(
            _is_over_obstacle(stacks, cells) for on, cells in tiles.items() if on.layer is layer
        ):
            way = option.replace(f"={terrain}", f"={stacks.legend.plain}")
            yield f"If they are a way across, such as a bridge, use {way}."


def _is_over_obstacle(stacks: Stacks, cells: Collection[Cell]) -> bool:
    under = (stacks.terrain[cell] for cell in cells if cell in stacks.terrain)
    return any(name not in stacks.legend.catalog.passable for name in under)


def _classes(tiles: Tiles, legend: Legend) -> Iterator[str]:
    kinds = (legend.tilesets.entry(placed.number).tile.kind for placed in tiles)
    if (kind := next(filter(_is_nameable, kinds), None)) and not legend.types.projects:
        yield (
            f"A terrain that tiles inherit from their class is kept in the Tiled project, but "
            f"{NO_PROJECT}. Put it there, or use {_option('--terrain', kind, 'TERRAIN')}."
        )


def _idle_options(stacks: Stacks) -> Iterator[str]:
    legend = stacks.legend
    placed = {each for stack in stacks.stacks.values() for each in stack or [PlacedTile(EMPTY)]}
    if idle := [each for each, _ in legend.given if not any(n in each for n, _ in placed)]:
        yield f"--terrain names tiles that this board lacks: {', '.join(map(_span, idle))}."
    overruled = {
        number
        for number, layer in placed
        if layer and layer.terrain and legend.named_terrain(number) not in (None, layer.terrain)
    }
    if overruled:
        yield f"On its layers, --layer comes before --terrain for the tiles {_numbers(overruled)}."


def _is_nameable(name: str) -> bool:
    return any(map(str.isalpha, name)) and not re.search('[="$`!]', name) and id_of(name) != REST


def _can_choose(name: str, layers: Layers) -> bool:
    return _is_nameable(name) and [*map(id_of, layers.names)].count(id_of(name)) == 1


def _option(flag: str, name: str, value: str) -> str:
    """As it can be typed in any shell."""
    text = f"{id_of(name)}={value}"
    return f"{flag} {text}" if re.fullmatch(r"[\w=-]+", text) else f'{flag} "{text}"'


def _bare_cells(stacks: Stacks) -> str:
    return counted(len(stacks.stacks) - len(stacks.terrain), "cell")


def _span(numbers: range) -> str:
    return f"{numbers[0]}-{numbers[-1]}" if len(numbers) > 1 else str(numbers[0])


def _numbers(numbers: Collection[int], between: str = ", ") -> str:
    return between.join(map(str, sorted(numbers)))


def _labels(numbers: Collection[int], legend: Legend) -> str:
    return ", ".join(map(legend.label, sorted(numbers)))
