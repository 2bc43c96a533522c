"""Compares the data in a file with the data to save: what stayed, was renamed or changed team."""

from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple, get_origin

from battleforge.core.frozen import FrozenDict
from battleforge.core.model.fields import KeyPath, dotted
from battleforge.core.model.file_model import bare, fixed_keys, type_at
from battleforge.core.model.own_stats import WithOwnStats
from battleforge.core.text.words import composed
from battleforge.files.formats import CATALOG_KEYS, DOCUMENTS
from battleforge.files.overlays import RUN_IN_ORDER
from battleforge.files.toml_text.layout import Key

DOTTED_METRICS = [("targets", "win_share"), ("targets", "survival")]  # each is followed by an id
_SHOWN_IN_ORDER = [("terrain",), ("abilities",), ("archetypes",)]
_RUN_IN_ORDER = [(table,) for table in RUN_IN_ORDER]
_CATALOG_TABLES = [*_SHOWN_IN_ORDER, *_RUN_IN_ORDER, ("cards",), ("heroes",), ("enemies",)]


def in_catalog(path: KeyPath) -> KeyPath:
    """From the start of the catalog, whether that is a file or a table of one."""
    return path[1:] if path and path[0] in CATALOG_KEYS.values() else path


def members(value: object) -> dict[Any, Any]:
    """A table by key, or a list by position."""
    if isinstance(value, list):
        return dict(enumerate(value))
    return value if isinstance(value, dict) else {}


def extends(document: object) -> bool:
    """Whether the catalog in a file is only the differences from another."""
    inner = (members(document).get(key) for key in CATALOG_KEYS.values())
    return any("extends" in members(table) for table in (document, *inner))


class Wanted(NamedTuple):
    """What the file must say at a path, and all that it may say there."""

    needed: Any
    allowed: Any
    has_whole_catalog: bool
    path: KeyPath = ()

    def inside(self, key: Key) -> "Wanted":
        allowed = self.allowed[key]
        needed = members(self.needed).get(key, {} if isinstance(allowed, dict) else allowed)
        return Wanted(needed, allowed, self.has_whole_catalog, (*self.path, key))

    @property
    def is_ordered(self) -> bool:
        """The first team begins, and the order of archetypes gives them their shapes."""
        if in_catalog(self.path) in _SHOWN_IN_ORDER:
            return self.has_whole_catalog
        is_list = isinstance(self.allowed, list)
        return is_list or self.path == ("teams",) or in_catalog(self.path) in _RUN_IN_ORDER

    def has_shape_of(self, read: object) -> bool:
        return isinstance(read, dict | list) and isinstance(self.allowed, type(read))

    def is_met_by(self, read: object) -> bool:
        if self.has_shape_of(read):
            found, allowed = members(read), members(self.allowed)
            return (
                members(self.needed).keys() <= found.keys() <= allowed.keys()
                and (not self.is_ordered or list(found) == list(allowed))
                and all(self.inside(key).is_met_by(value) for key, value in found.items())
            )
        if self.path == ("map",) and isinstance(read, str):
            return bool(read.split() == self.allowed.split())  # a map may be indented
        if in_catalog(self.path)[:1] == ("stats",):  # where 0 and false declare different types
            return read == self.allowed and isinstance(read, bool) == isinstance(self.allowed, bool)
        return bool(read == self.allowed)


class Matcher:
    """Tells which member of the earlier data became which of the new."""

    def __init__(self, old: object, wanted: Wanted) -> None:
        self._has_overlay = extends(old) or not wanted.has_whole_catalog
        self._model = DOCUMENTS[wanted.allowed["format"]]
        self.moves: dict[KeyPath, KeyPath] = {}  # where a unit that changed team was, and is
        self._moved_ids: list[object] = []
        if "teams" in wanted.allowed:
            self._find_moves(members(old).get("teams"), wanted.inside("teams"))

    def sources(self, old: object, wanted: Wanted) -> dict[Key, Key]:
        """The earlier key of each member that is not new."""
        olds, news = members(old), members(wanted.allowed)
        if isinstance(old, list) and len(olds) == len(news) and _are_numbers(old):
            return {index: index for index in olds}  # such as [x, y]: the position is the meaning
        gone = {key: _label(key, value) for key, value in olds.items()}
        kept: dict[Key, Key] = {}
        for key, value in news.items():
            label = _label(key, value)
            if same := [source for source in gone if gone[source] == label]:
                kept[key] = same[0]
                del gone[same[0]]
        was, now = list(olds).index, list(news).index
        renamed: dict[Key, Key] = {}
        for differs, *_, key, source in sorted(self._renames(olds, wanted, kept)):
            crosses = any((now(key) < now(k)) != (was(source) < was(s)) for k, s in renamed.items())
            if key not in renamed and source not in renamed.values() and not (differs and crosses):
                renamed[key] = source
        return kept | renamed

    def _renames(
        self, olds: dict[Key, Any], wanted: Wanted, kept: dict[Key, Key]
    ) -> Iterator[tuple[bool, int, int, Key, Key]]:
        """Each way that a new member could be a gone one, ranked so that the likeliest is least."""
        gone = list(self._unmatched(olds, wanted.path, list(kept.values())))
        needs_likeness = self._has_overlay and in_catalog(wanted.path) in _CATALOG_TABLES
        for key, slot, rank in self._unmatched(members(wanted.allowed), wanted.path, list(kept)):
            new = wanted.inside(key)
            for source, old_slot, old_rank in gone:
                is_same = new.is_met_by(olds[source])
                old_items = members(olds[source]).items()
                likeness = sum(item in old_items for item in members(new.allowed).items())
                if is_same or (slot == old_slot and (likeness or not needs_likeness)):
                    yield not is_same, -likeness, abs(rank - old_rank), key, source

    def _unmatched(
        self, table: dict[Key, Any], path: KeyPath, kept: list[Key]
    ) -> Iterator[tuple[Key, int, int]]:
        """Each key that may be renamed, how many kept keys precede it, and its rank after them."""
        slot = rank = 0
        for key, value in table.items():
            if key in kept:
                slot, rank = slot + 1, 0
            elif (
                self._can_be_renamed(path, key) and members(value).get("id") not in self._moved_ids
            ):
                yield key, slot, rank
                rank += 1

    def _can_be_renamed(self, table: KeyPath, key: Key) -> bool:
        """The designer chooses ids, but not the format's own keys: `name` never becomes `first`."""
        if table[:1] == ("targets",) and isinstance(key, str):
            return dotted((*table, key)).startswith(tuple(f"{dotted(m)}." for m in DOTTED_METRICS))
        kind = bare(reduce(type_at, table, self._model))
        if (keys := fixed_keys(kind)) is not None:
            return issubclass(kind, WithOwnStats) and key not in keys
        is_table = in_catalog(table)[:1] == ("tables",)
        return isinstance(key, int) or is_table or get_origin(kind) is FrozenDict

    def _find_moves(self, old_teams: object, teams: Wanted) -> None:
        team_sources = self.sources(old_teams, teams)
        olds, news = _units(old_teams), _units(teams.allowed)
        for field in ("id", "at"):  # a unit that was renamed too is known by where it stands
            for path, unit in list(news.items()):
                same = [source for source in olds if olds[source].get(field) == unit[field]]
                stayed = [source for source in same if source[1] == team_sources.get(path[1])]
                if same:
                    source = (stayed or same)[0]
                    if not stayed:
                        self.moves[source] = path
                        self._moved_ids += [olds[source].get("id", ""), unit["id"]]
                    del olds[source], news[path]


def _units(teams: object) -> dict[KeyPath, dict[str, Any]]:
    return {
        ("teams", name, "units", index): members(unit)
        for name, team in members(teams).items()
        for index, unit in members(members(team).get("units")).items()
    }


def _are_numbers(items: list[object]) -> bool:
    return all(isinstance(item, int | float) for item in items)


def _label(key: Key, value: object) -> object:
    """What a member is known by: its key, or in a list its id, or else just what it is."""
    label = key if isinstance(key, str) else members(value).get("id", value)
    return composed(label) if isinstance(label, str) else label
