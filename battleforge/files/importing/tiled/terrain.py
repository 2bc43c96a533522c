"""The terrain that each tile of a map stands for. None is ever guessed."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from math import inf
from pathlib import Path

from battleforge.core.errors import FileFormatError, UsageError
from battleforge.core.text.words import listed, nearest, shown, suggestion
from battleforge.files.importing.imported import id_of
from battleforge.files.importing.tiled.layers import EMPTY, HIDE, SHOW, WITHOUT_FLIPS
from battleforge.files.importing.tiled.models import Colour, Described, Layer
from battleforge.files.importing.tiled.project import CustomTypes, UnknownEnumError
from battleforge.files.importing.tiled.tilesets import Tilesets
from battleforge.tactics.editing.painting import plain_terrain
from battleforge.tactics.model.catalog import Catalog

REST = "rest"  # stands for every cell that has no terrain otherwise


class Legend:
    """The designer's word comes first, then a `terrain` property, a class and a terrain set."""

    def __init__(
        self,
        given: Mapping[int | str, str],
        tilesets: Tilesets,
        catalog: Catalog,
        types: CustomTypes,
        path: Path,
    ) -> None:
        self.catalog, self.path, self.tilesets = catalog, path, tilesets
        self.types = types
        self._ids = {id_of(name): name for name in catalog.terrain}
        self.rest: str | None = None
        self.given: list[tuple[range, str]] = []
        self._by_name: dict[str, str] = {}
        self.evenly_split: set[int] = set()  # tiles that are as much one terrain as another
        self.layer_problems: dict[str, None] = {}
        for key, name in given.items():
            terrain = self._chosen(f"--terrain {key}", name)
            if str(key).strip().lower() == REST:
                self.rest = terrain
            elif any(letter.isalpha() for letter in str(key)):
                self._by_name[self._checked_name(str(key), name)] = terrain
            else:
                self.given += [(numbers, terrain) for numbers in _tile_numbers(key, name)]
        self.given.sort(key=lambda each: len(each[0]))  # one tile is an exception to its range

    @property
    def plain(self) -> str:
        return plain_terrain(self.catalog)

    def likely_obstacle(self, name: str) -> str:
        """For an example in advice: the terrain of that name, or else one like a wall."""
        terrain = self.catalog.terrain
        walls = sorted(
            terrain, key=lambda t: (t in self.catalog.passable, not terrain[t].blocks_sight)
        )
        return self._known(name) or walls[0]

    def layer_choices(self, layers: Mapping[str, str]) -> dict[str, str]:
        def choice(layer: str, name: object) -> str:
            if str(name).lower() in (SHOW, HIDE):
                return str(name).lower()
            return self._chosen(f"--layer {layer}", name, f" A layer also takes {SHOW} or {HIDE}.")

        return {str(layer): choice(layer, name) for layer, name in layers.items()}

    def named_terrain(self, number: int) -> str | None:
        return next((name for numbers, name in self.given if number in numbers), None)

    def terrain_of(self, number: int) -> str | None:
        if given := self.named_terrain(number):
            return given
        tile, _, colours = self.tilesets.entry(number)
        try:
            return self._of(tile) or self._of_colours(number, colours)
        except UnknownEnumError as error:
            problem = f"{error} Put the project there, save the enum as a string, or use"
        except _UnknownTerrainError as error:
            problem = f"{error} Mend it, name another catalog with --base, or use"
        raise FileFormatError(
            f"{self.path}: the terrain property of tile {number}: {problem} "
            f"--terrain {number}=TERRAIN."
        )

    def terrain_of_layer(self, layers: Sequence[Layer]) -> str | None:
        """From a layer, or else from the groups that hold it."""
        for layer in layers:
            try:
                if terrain := self._of(layer):
                    return terrain
            except (UnknownEnumError, _UnknownTerrainError) as error:
                self.layer_problems[f"Ignored the terrain of layer {layer.name!r}: {error}"] = None
        return None

    def terrain_of_colour(self, colour: Colour) -> str | None:
        return self._by_name.get(id_of(colour.name)) or self._of(colour) or self._known(colour.name)

    def label(self, number: int) -> str:
        if number == EMPTY:
            return "0 (no tile)"
        tile, _, colours = self.tilesets.entry(number)
        if tile.kind:
            close = nearest(tile.kind, self.catalog.terrain)
            hint = f"; did you mean {close!r}?" if close else ""
            return f"{number} (class {shown(tile.kind)}{hint})"
        names = dict.fromkeys(shown(each.name) for each in colours if each and each.name)
        return f"{number} ({listed(names)} in a terrain set)" if names else str(number)

    def _of(self, part: Described) -> str | None:
        if given := self._by_name.get(id_of(part.kind)):
            return given
        if not (word := self.types.terrain_property(part)):
            return self._known(part.kind)
        if terrain := self._by_name.get(id_of(word)) or self._known(word):
            return terrain
        raise _UnknownTerrainError(self._unknown(word))

    def _of_colours(self, number: int, colours: Sequence[Colour | None]) -> str | None:
        """What most of a tile is. In a tie it is the easier ground, or what is underneath."""
        votes = Counter(each and self.terrain_of_colour(each) for each in colours)
        leaders = [name for name, count in votes.items() if count == max(votes.values())]
        known = [name for name in leaders if name]
        if not known or known != leaders:
            return None
        if len(known) > 1:
            self.evenly_split.add(number)
        costs = [*map(self.catalog.entry_costs, self.catalog.archetypes)]
        return min(known, key=lambda name: sorted((c.get(name, inf) for c in costs), reverse=True))

    def _checked_name(self, name: str, terrain: str) -> str:
        names = set(self._names()) - {""}
        if id_of(name) not in map(id_of, names):
            advice = suggestion(name, sorted(names)) if names else "Name tiles by their numbers."
            unread = "".join(f"\n{error}" for error in self.tilesets.errors)
            raise UsageError(
                f"--terrain {name}={terrain}: no tile has that class. {advice}{unread}"
            )
        return id_of(name)

    def _names(self) -> Iterator[str]:
        """All that `--terrain` may name: classes, terrain properties and terrain sets' colours."""
        for tileset in self.tilesets.readable:
            colours = [each for group in tileset.wangsets for each in group.colors]
            yield from (each.name for each in colours)
            for part in (*tileset.tiles, *colours):
                yield part.kind
                with suppress(UnknownEnumError):
                    yield self.types.terrain_property(part)

    def _chosen(self, option: str, name: object, more: str = "") -> str:
        if (terrain := self._known(name)) is None:
            raise UsageError(f"{option}={name}: {self._unknown(name)}{more}")
        return terrain

    def _known(self, name: object) -> str | None:
        return str(name) if str(name) in self.catalog.terrain else self._ids.get(id_of(str(name)))

    def _unknown(self, name: object) -> str:
        advice = suggestion(name, self.catalog.terrain)
        return f"{self.catalog.id} has no terrain {shown(name)}. {advice}"


class _UnknownTerrainError(ValueError):
    """A `terrain` property names none of the catalog's."""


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
