"""Which columns of a table give own stats, and under what names."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import count
from typing import Any, NamedTuple

from battleforge.core.errors import UsageError, bulleted
from battleforge.core.model.file_model import Data
from battleforge.core.model.own_stats import Declared, OwnValue, is_number_stat
from battleforge.core.text.cells import CellError, Problems, Row, Unreadable, is_blank, letters
from battleforge.core.text.words import (
    counted,
    listed,
    only_letters,
    plain_letters,
    shown,
    suggestion,
)
from battleforge.files.importing.units.headings import PARTS, Headings, Meaning, normalised
from battleforge.files.importing.units.own_values import (
    DICE_ENDS,
    RANGE_ENDS,
    ColumnValues,
    Reading,
    Values,
    sort_of,
)
from battleforge.files.importing.units.stats import checked_factor
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.catalog_tables import IDLE_STATS
from battleforge.tactics.model.entries import STATS
from battleforge.tactics.model.own_rules import StatKind

WEAPON = "weapon."  # starts the options that are for the weapons table


class OwnOptions(NamedTuple):
    """What the designer says of own stats, by their names."""

    columns: Mapping[str, object]
    defaults: Mapping[str, object]
    scale: Mapping[str, object]


class OwnColumn(NamedTuple):
    name: str
    reading: Reading
    values: ColumnValues
    part: str = ""  # if it holds one number of an archetype's bounds

    @property
    def stats(self) -> list[str]:
        return [self.name + end for end in self.reading.defaults]


def stat_name(heading: object) -> str:
    """`Fire res. %` gives `fire_res`."""
    return "_".join(only_letters(plain_letters(str(heading or "")).lower(), " ", also="").split())


def _stem(heading: object) -> str:
    """Without a unit in brackets, as in `Cost (pts)`."""
    return stat_name(re.sub(r"[(\[\uff08\uff3b\u3010].*", "", str(heading or ""), flags=re.DOTALL))


def _numbered(name: str) -> Iterator[str]:
    return (name if number == 1 else f"{name}_{number}" for number in count(1))


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (listed(value) or "an empty list") if isinstance(value, tuple) else shown(value)


class OwnColumns:
    """The columns that the base declares stats for, and if it `adds`, all the others."""

    def __init__(
        self,
        base: Catalog,
        kind: StatKind,
        options: OwnOptions,
        adds: bool,
        built_in: Declared | None = None,
    ) -> None:
        """`built_in` are keys that are read as own stats are."""
        self.kind, self.adds, self._options = kind, adds, options
        self._declared = {**(built_in or {}), **base.declared(kind)}
        self._reserved = base.reserved_stats(kind) - self._declared.keys()
        self._words, self._prefix = base._programs.words.words(), WEAPON * (kind == "weapon")
        self.optional = [*IDLE_STATS] if base.combat else []  # of the built-in stats
        self.columns: dict[int, OwnColumn] = {}  # by position
        self.new: dict[str, OwnValue] = {}  # each stat's default
        self.left_out: dict[int, str] = {}  # with the reason
        self._if_empty: Values = {}

    def freed(self, headings: Headings, chosen: Collection[str]) -> Headings:
        """Without the columns that would give a built-in stat, but are meant for an own one."""
        named = self._named(headings)

        def is_own(meaning: Meaning, at: int) -> bool:
            if meaning.field not in STATS or meaning.field in chosen or meaning.key in chosen:
                return False
            default = self._declared.get(_stem(headings.at(at)))
            fits = default is not None and is_number_stat(default) == headings.has_numbers(at)
            has_dice = any(sort_of(row.at(at)) == "dice" for row in headings.body)
            return fits or at in named or (has_dice and meaning.field in self.optional)

        columns = headings.columns.items()
        kept = {key: [at for at in each if not is_own(key, at)] for key, each in columns}
        return replace(headings, columns={meaning: each for meaning, each in kept.items() if each})

    def choose(self, headings: Headings, rows: Sequence[Row], taken: Collection[int]) -> None:
        self._headings, self._rows = headings, rows
        named = self._named(headings)
        free = [at for at in range(len(headings.cells)) if at not in taken and at not in named]
        names = dict(named)
        for at in free:
            if name := self._name(at, free):
                names[at] = next(each for each in _numbered(name) if each not in names.values())
        for at, name in names.items():
            self._take_declared(at, name)
        for at in sorted(names.keys() - self.columns.keys()) if self.adds else ():
            self._take_new(at, names[at], is_named=at in named)
        self._take_options({*names.values(), *(each.name for each in self.columns.values())})

    def values(self, cell_at: Callable[[int], object], read: Callable[..., Any]) -> Data:
        """Of one row. `read` takes a position and a reader, and gives None for a bad cell."""
        found: Data = dict(self._if_empty)
        bounds: dict[str, dict[str, object]] = {}
        for at, column in self.columns.items():
            given = {} if is_blank(cell_at(at)) else read(at, column.reading.read) or {}
            if column.part and given:
                bounds.setdefault(column.name, {})[column.part] = given[""]
            else:
                found |= {column.name + end: value for end, value in given.items()}
        for name, parts in bounds.items():
            parts = {"default": found[name]} | parts if isinstance(found.get(name), int) else parts
            if len(parts) == 2 and "default" in parts:
                parts = dict.fromkeys(PARTS, parts["default"]) | parts
            numbers = [parts[part] for part in PARTS if part in parts]
            found[name] = numbers if numbers[1:] else numbers[0]
        return found

    def over(self, known: Mapping[str, object], values: Data) -> Data:
        """For an entry that the base has: an empty cell puts the default back."""
        stats = {name for column in self.columns.values() for name in column.stats}
        return {name: self._declared[name] for name in known if name in stats} | values

    def advice(self) -> Iterator[str]:
        """For a table that was refused."""
        return filter(None, (each.values.scaling_advice() for each in self.columns.values()))

    def notes(self) -> Iterator[str]:
        lines = [self._line(at, self.columns[at]) for at in sorted(self.columns)]
        if lines:
            yield f"Read {counted(len(lines), 'column')} as {self.kind} stats:{bulleted(lines)}"
        yield from self.left_out.values()

    def _line(self, at: int, column: OwnColumn) -> str:
        names = [f"{self.kind}.{name}" for name in column.stats]
        what = f"the {column.part} of {names[0]}" if column.part else listed(names)
        remarks = [column.reading.remark]
        if [*column.reading.defaults] == [*DICE_ENDS]:
            remarks.append("roll them with d({}, {}) + {}".format(*names))
        elif any(is_blank(row.at(at)) for row in self._rows) and not column.part:
            default = (self._declared | self.new | self._if_empty)[column.stats[0]]
            remarks.append(f"an empty cell is {_in_words(default)}")
        said = "; ".join(filter(None, remarks))
        label = self._headings.label(at)
        return f"{label}: {what}, {column.reading.type}" + f" ({said})" * bool(said)

    def _named(self, headings: Headings) -> dict[int, str]:
        found = {}
        for name, heading in self._options.columns.items():
            cells = [*enumerate(headings.cells)]
            places = [at for at, cell in cells if normalised(cell) == normalised(heading)]
            letter = str(heading).strip().upper()
            places += [
                at for at, _ in cells if letter in (letters(at), f"{letters(at)}:{letters(at)}")
            ]
            if not places or is_blank(heading):
                advice = suggestion(heading, (str(cell) for _, cell in cells if not is_blank(cell)))
                option = f"--column {self._prefix}{name}={heading}"
                raise UsageError(f"{option}: no column has that heading. {advice}")
            found[places[0]] = self._usable(name)
        return found

    def _name(self, at: int, free: Sequence[int]) -> str:
        whole, stem = stat_name(self._headings.at(at)), _stem(self._headings.at(at))
        is_shared = any(_stem(self._headings.at(other)) == stem for other in free if other != at)
        is_whole = is_shared or not stem or self._usable(whole) in self._declared
        return whole and self._usable(whole if is_whole else stem)

    def _usable(self, name: str) -> str:
        """As the base spells it, if it has it; or else a name that is free in formulas."""
        name = stat_name(name)
        name = f"own_{name}" if name in self._reserved or not name[:1].isalpha() else name
        return next((each for each in self._declared if normalised(each) == normalised(name)), name)

    def _column_values(self, at: int, name: str) -> ColumnValues:
        cells = [row.at(at) for row in self._rows]
        filled = [cell for cell in cells if not is_blank(cell) and not isinstance(cell, Unreadable)]
        factor: Decimal | None = None
        for key, value in self._options.scale.items():
            if self._usable(key) == name:
                factor = _option("--scale", self._prefix + key, value, checked_factor)
        return ColumnValues(self._prefix + name, filled, factor, self._words)

    def _take_declared(self, at: int, name: str) -> None:
        declared, is_unit = self._declared, self.kind == "unit"
        stem, _, part = name.rpartition("_")
        if (
            name not in declared
            and part in PARTS
            and is_unit
            and is_number_stat(declared.get(stem))
        ):
            name = stem
        else:
            part = ""
        values = self._column_values(at, name)
        if name in declared:
            reading = values.declared(declared[name], takes_bounds=is_unit and not part)
            self.columns[at] = OwnColumn(name, reading, values, part)
        for ends, reading in ((RANGE_ENDS, values.as_range()), (DICE_ENDS, values.as_dice())):
            if all(is_number_stat(declared.get(name + end)) for end in ends):
                self.columns.setdefault(at, OwnColumn(name, reading, values))

    def _take_new(self, at: int, name: str, is_named: bool) -> None:
        """A column that the designer did not name is left out if a cell of it is unclear."""
        ends = self._column_values(at, name).inferred(name).defaults
        taken = self._declared.keys() | self.new.keys() | self._reserved
        name = next(each for each in _numbered(name) if taken.isdisjoint(each + e for e in ends))
        values = self._column_values(at, name)
        reading, problems = values.inferred(name), Problems()
        for row in (row for row in self._rows if not is_blank(row.at(at)) and not is_named):
            problems.read(f"row {row.label}", reading.read, row.at(at))
        if problems:
            more = f" {counted(len(problems) - 1, 'more cell')} cannot be read." * bool(
                problems[1:]
            )
            self.left_out[at] = (
                f"Made no {self.kind} stat of column {self._headings.label(at)}, because of "
                f"{problems[0]}{more} {values.scaling_advice()}"
            ).strip()
        elif is_named or not values.is_empty:
            self.columns[at] = OwnColumn(name, reading, values)
            self.new |= {name + end: default for end, default in reading.defaults.items()}

    def _take_options(self, names: Collection[str]) -> None:
        by_name = {column.name: column for column in self.columns.values()}
        for flag, given in zip(("--column", "--default", "--scale"), self._options, strict=True):
            for key, value in given.items():
                option, name = self._prefix + key, self._usable(key)
                if name not in (names if self.adds else by_name):
                    known = [*by_name, *STATS * (self.kind == "unit")]
                    problem = f"no column gives a stat {key!r}. {suggestion(key, known)}"
                    raise UsageError(f"{flag} {option}={value}: {problem}")
                if flag == "--default" and name in by_name:
                    read = ColumnValues(option, [value], None, self._words)
                    self._take_default(by_name[name], read, option, value)

    def _take_default(
        self, column: OwnColumn, read: ColumnValues, option: str, value: object
    ) -> None:
        """It is neither scaled nor held to the column's unit."""
        ends = (*column.reading.defaults,)
        reading = {RANGE_ENDS: read.as_range(), DICE_ENDS: read.as_dice()}.get(ends)
        reading = reading or read.declared(column.reading.defaults[""], takes_bounds=False)
        for end, default in _option("--default", option, value, reading.read).items():
            name = column.name + end
            if name in self.new:
                self.new[name] = tuple(default) if isinstance(default, list) else default
            else:
                self._if_empty[name] = tuple(default) if isinstance(default, list) else default


def _option(flag: str, key: str, value: object, read: Callable[[object], Any]) -> Any:
    try:
        return read(value)
    except CellError as error:
        raise UsageError(f"{flag} {key}={value}: {error}") from None
