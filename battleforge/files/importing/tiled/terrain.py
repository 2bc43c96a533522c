"""The terrain that each tile of a map stands for. None is ever guessed."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pathlib import Path

from battleforge.core.errors import FileFormatError, UsageError
from battleforge.core.models import shown
from battleforge.core.words import bulleted, counted, listed, nearest, suggestion
from battleforge.files.importing.imported import id_of
from battleforge.files.importing.tiled.layers import EMPTY, WITHOUT_FLIPS, Area, Patch
from battleforge.files.importing.tiled.models import Tile, Tileset
from battleforge.files.importing.tiled.reading import read_tileset
from battleforge.tactics.board import Tile as Cell
from battleforge.tactics.board import tile_text
from battleforge.tactics.catalog import Catalog
from battleforge.tactics.editing.painting import plain_terrain

REST = "rest"  # stands for every cell that has no terrain otherwise
MOST_TILES_DESCRIBED = 12


class Legend:
    """The designer's word comes first, then a tile's `terrain` property, then its class."""

    def __init__(
        self,
        given: Mapping[int | str, str],
        tilesets: Sequence[Tileset],
        catalog: Catalog,
        path: Path,
    ) -> None:
        self.catalog, self.path = catalog, path
        self._ids = {id_of(name): name for name in catalog.terrain}
        self._tilesets = sorted(tilesets, key=lambda each: -each.firstgid)
        self._tiles_of = cache(self._read_tiles)  # so a file that is not needed may be missing
        self.rest: str | None = None
        self.given: list[tuple[range, str]] = []
        self._by_class: dict[str, str] = {}
        for key, name in given.items():
            terrain = self._known(name)
            if terrain is None:
                raise UsageError(f"--terrain {key}={name}: {self._unknown(name)}")
            if str(key).strip().lower() == REST:
                self.rest = terrain
            elif any(letter.isalpha() for letter in str(key)):
                self._by_class[self._checked_class(str(key), name)] = terrain
            else:
                self.given += [(numbers, terrain) for numbers in _tile_numbers(key, name)]
        self.given.sort(key=lambda each: len(each[0]))  # one tile is an exception to its range

    def terrain_of(self, number: int) -> str | None:
        if given := next((name for numbers, name in self.given if number in numbers), None):
            return given
        if given := self._by_class.get(id_of(self._class_of(number))):
            return given
        for each in self._tile(number).properties:
            if each.name.strip().lower() == "terrain" and str(each.value).strip():
                if (terrain := self._known(each.value)) is None:
                    raise FileFormatError(
                        f"{self.path}: the terrain property of tile {number}: "
                        f"{self._unknown(each.value)} Mend it, use --terrain {number}=TERRAIN, "
                        "or name another catalog with --base."
                    )
                return terrain
        return self._known(self._class_of(number))

    def label(self, number: int) -> str:
        if number == EMPTY:
            return "0 (no tile)"
        kind = self._class_of(number)
        close = nearest(kind, self.catalog.terrain)
        hint = f"; did you mean {close!r}?" if close else ""
        return f"{number} (class {shown(kind)}{hint})" if kind else str(number)

    def _checked_class(self, kind: str, terrain: str) -> str:
        tiles = (t for at in range(len(self._tilesets)) for t in self._tiles_of(at).values())
        classes = {tile.type or tile.class_ for tile in tiles} - {""}
        if id_of(kind) not in map(id_of, classes):
            advice = (
                suggestion(kind, sorted(classes)) if classes else "Name tiles by their numbers."
            )
            raise UsageError(f"--terrain {kind}={terrain}: no tile has that class. {advice}")
        return id_of(kind)

    def _known(self, name: object) -> str | None:
        return str(name) if str(name) in self.catalog.terrain else self._ids.get(id_of(str(name)))

    def _unknown(self, name: object) -> str:
        advice = suggestion(name, self.catalog.terrain)
        return f"{self.catalog.id} has no terrain {shown(name)}. {advice}"

    def _class_of(self, number: int) -> str:
        tile = self._tile(number)
        return tile.type or tile.class_

    def _tile(self, number: int) -> Tile:
        for position, tileset in enumerate(self._tilesets if number != EMPTY else ()):
            if tileset.firstgid <= number:
                return self._tiles_of(position).get(number - tileset.firstgid, Tile(id=0))
        return Tile(id=0)

    def _read_tiles(self, position: int) -> dict[int, Tile]:
        return {tile.id: tile for tile in read_tileset(self._tilesets[position], self.path).tiles}


def _tile_numbers(key: object, name: str) -> list[range]:
    found = []
    for part in str(key).split(","):
        ends = re.fullmatch(r"\s*(\d{1,10})(?:\s*-\s*(\d{1,10}))?\s*", part)
        first, last = (int(end) & WITHOUT_FLIPS for end in ends.groups(ends[1])) if ends else (1, 0)
        if first > last:
            raise UsageError(
                f"--terrain {key}={name}: name tiles by their numbers, as in 30={name} or "
                f"1-14,30={name}, or write {REST}={name}."
            )
        found.append(range(first, last + 1))
    return found


def terrain_rows(
    patches: Sequence[Patch], area: Area, legend: Legend
) -> tuple[list[str], list[str]]:
    """The rows of symbols for an area of the map, and notes on the tiles that had no say."""
    stacks: dict[Cell, list[int]] = {
        (area.x + x, area.y + y): [] for y in range(area.height) for x in range(area.width)
    }
    for patch in reversed(patches):
        for x, y, number in patch.tiles(area):
            stacks[x, y].append(number)
    terrain_of = cache(legend.terrain_of)
    found: dict[Cell, str] = {}
    bare: dict[int, list[Cell]] = defaultdict(list)  # the tiles of cells with no terrain
    passed: set[int] = set()  # tiles with none, on top of one that has
    for cell, stack in stacks.items():
        for depth, number in enumerate(stack or [EMPTY]):
            if terrain := terrain_of(number):
                found[cell] = terrain
                passed.update(stack[:depth])
                break
        else:
            for number in dict.fromkeys(stack or [EMPTY]):
                bare[number].append(cell)
    left = counted(len(stacks) - len(found), "cell")
    if bare and legend.rest is None:
        raise FileFormatError(_without_terrain(left, bare, legend))
    notes = []
    if bare:
        notes.append(f"Made {left} {legend.rest}, as the rest: tiles {_labels(bare, legend)}.")
    if passed:
        notes.append(
            f"These tiles have no terrain, so what is under them counts: {_labels(passed, legend)}."
        )
    shown_tiles = {number for stack in stacks.values() for number in stack or [EMPTY]}
    if idle := [each for each, _ in legend.given if not any(n in each for n in shown_tiles)]:
        notes.append(f"--terrain names tiles that this board lacks: {', '.join(map(_span, idle))}.")
    symbols = [
        legend.catalog.terrain[found.get(cell) or str(legend.rest)].symbol for cell in stacks
    ]
    rows = ["".join(symbols[at : at + area.width]) for at in range(0, len(symbols), area.width)]
    return rows, notes


def _span(numbers: range) -> str:
    return f"{numbers[0]}-{numbers[-1]}" if len(numbers) > 1 else str(numbers[0])


def _labels(numbers: Collection[int], legend: Legend) -> str:
    return ", ".join(map(legend.label, sorted(numbers)))


def _without_terrain(cells: str, bare: Mapping[int, list[Cell]], legend: Legend) -> str:
    commonest = sorted(bare, key=lambda number: (-len(bare[number]), number))
    lines = [
        f"tile {legend.label(number)}: {counted(len(bare[number]), 'cell')}, "
        f"the first at {tile_text(bare[number][0])}"
        for number in commonest[:MOST_TILES_DESCRIBED]
    ]
    if rarer := commonest[MOST_TILES_DESCRIBED:]:
        lines.append(f"and the tiles {_labels(rarer, legend)}")
    plain = plain_terrain(legend.catalog.terrain)
    return (
        f"{legend.path}: no tile gives a terrain in {cells}:"
        + bulleted(lines)
        + f"\nGive each tile a class or a `terrain` property in Tiled, or name it here, as in "
        f"--terrain {commonest[0]}={plain}.\n--terrain {REST}={plain} covers all that you do not "
        f"name. {legend.catalog.id} has {listed(legend.catalog.terrain)}."
    )
