"""A designer's own stats and formulas, as a machine and the tables that lead into it."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, compress

import numpy as np

from battleforge.compiler.lanes import aligned_zeros, padded
from battleforge.compiler.tile_sets import as_words
from battleforge.formulas.likeness import farthest_told_apart, first_alike
from battleforge.formulas.machine.assembler import Arrangement, Assembler
from battleforge.formulas.machine.layout import MOST_ASSUMED, Machine, own_copy
from battleforge.formulas.tree import RESULT, Over, Program, SetStat, Value
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.limits import MAX_EFFECTS
from battleforge.tactics.model.programs import (
    COST,
    FIELD_PLACES,
    NO_WEAPON,
    CombatPrograms,
    Programs,
    prefer_path,
)
from battleforge.tactics.rules.resolving.exchange import weapons_of
from battleforge.tactics.rules.units import Unit
from battleforge.tactics.simulator.encoding import codes, layout
from battleforge.tactics.simulator.encoding.layout import Array, OwnRules

_NOTHING = Program((), RESULT)


class OwnTables:
    """The machine's rows are the units, then each weapon that any carries, then the terrains."""

    def __init__(
        self,
        catalog: Catalog,
        programs: Programs,
        units: Sequence[Unit],
        ground: Sequence[str],
        rounds: int,
        teams: Sequence[str] = ("", ""),
        passable: Container[str] | None = None,
    ) -> None:
        """`ground` has the terrain of each tile, and units can stand on all that is `passable`."""
        self._catalog, self._programs = catalog, programs
        own, read = catalog.declared("unit"), programs.reads("unit")
        self.changing = [name for name in own if name in programs.sets()]
        fixed = [name for name in own if name in read and name not in self.changing]
        self._columns = {
            "unit": [*codes.COLUMNS, *self.changing, "full_health", "archetype", *fixed],
            **{
                kind: ["id", *sorted(programs.reads(kind) - {"id"})]
                for kind in ("weapon", "terrain")
            },
        }
        end_set = len(codes.COLUMNS) + len(self.changing)
        self._assembler = Assembler(
            Arrangement(codes.NAMES, codes.NAMES[:3], self._columns, "unit", codes.HEALTH, end_set)
        )
        carried = [weapons_of(unit) if catalog.combat else () for unit in units]
        self.weapon_ids = [name for own in carried for name in own]  # by slot
        weapons = [*dict.fromkeys([None, *(name for unit in units for name in unit.weapons)])]
        self.weapon_rows = {name: len(units) + at for at, name in enumerate(weapons)}
        terrains = [*dict.fromkeys(ground)]
        self._cells = [*map(self._unit_row, units), *map(self._weapon_row, weapons)]
        self.terrain_rows = terrain_rows = {
            name: len(self._cells) + at for at, name in enumerate(terrains)
        }
        self._cells += map(self._terrain_row, terrains)
        common = [name for name, _ in Counter(ground).most_common() if name in (passable or ground)]
        cost = programs.by_path.get(COST, _NOTHING)
        in_combat = (each for each in programs.by_path.values() if each is not cost)
        reads_terrain = any(kind == "terrain" for each in in_combat for kind, _ in each.stats_read)
        kinds = common[: layout.MOST_TERRAIN_KINDS if reads_terrain else 1]
        kind_of = {name: at for at, name in enumerate(kinds)}
        tile_kinds = np.array([kind_of.get(name, 0) for name in ground], np.int16)
        combat = programs.combat or CombatPrograms(*[_NOTHING] * len(CombatPrograms._fields))
        triggers = [each.program for each in programs.triggers]
        paths = (*FIELD_PLACES, *map(prefer_path, teams))
        formulas = [*combat, *(programs.by_path.get(path, _NOTHING) for path in paths)]
        self.script_numbers = {
            source: len(formulas) + len(triggers) + at for at, source in enumerate(programs.scripts)
        }
        self._parts: list[int] = []
        listed = [*formulas, *triggers, *programs.scripts.values()]
        rows = np.array([*map(cache(self._program), listed)], layout.PROGRAM_RECORD)
        for source, number in self.script_numbers.items():
            earlier = (self.script_numbers[each] for each in self._preparations(*source))
            rows["preparations"][number] = sum(
                1 << MAX_EFFECTS - (number - each) for each in earlier
            )
        moments = [codes.MOMENTS.index(each.on) for each in programs.triggers]
        on_ground = {
            number: each.program
            for number, each in enumerate(programs.triggers)
            if each.on != "kill" and ("unit", "terrain") in each.program.stats_read
        }
        alike = [
            (unit.id if "id" in read else None, row[end_set:], own)
            for unit, row, own in zip(units, self._cells, carried, strict=False)
        ]
        self.rules = OwnRules(
            has_scripts=bool(programs.by_path),
            has_combat=catalog.combat is not None,
            has_free_strikes=catalog.combat is not None and bool(catalog.combat.free_strike),
            uses_groups=bool(self._parts),
            moments=sum({1 << moment for moment in moments}),
            programs=rows,
            parts=np.array(self._parts, np.int64),
            triggers=np.array(moments, np.int64),
            ground_triggers=sum(1 << number for number in on_ground),
            like_rounds=np.array(first_alike(listed, "round", rounds + 1), np.int64),
            like_units=np.array([*map(alike.index, alike)], np.int64),
            widest_gap=farthest_told_apart(combat.strike, codes.UNSEEN),
            cost_rounds=np.array(first_alike([cost], "round", rounds + 1), np.int64),
            cost_columns=np.flatnonzero(
                [("unit", key) in cost.stats_read for key in self._columns["unit"][:end_set]]
            ),
            first_slots=np.array([0, *accumulate(map(len, carried))], np.int64),
            weapon_rows=np.array([self.weapon_rows[name] for name in self.weapon_ids], np.int64),
            blank_weapon_row=self.weapon_rows[None],
            terrain_rows=np.array([terrain_rows[name] for name in ground], np.int64),
            has_all_kinds=len(common) <= layout.MOST_TERRAIN_KINDS,
            terrain_kinds=padded(tile_kinds),
            kind_tiles=as_words(np.equal.outer(np.arange(len(kinds)), tile_kinds)),
            kind_rows=np.array([terrain_rows[name] for name in kinds], np.int64),
            like_kinds=np.array(self.like_terrains(kinds, on_ground.values()), np.int64),
        )
        self.opening = self._assembler.machine(self._cells, *_line())

    def machine(self, units: Sequence[Unit], distances: Array, sight: Array) -> Machine:
        """On a board, and with the own stats that the units have now."""
        machine = own_copy(self.opening)._replace(distances=distances, sight=sight)
        for row, unit in zip(machine.cells, units, strict=False):
            row[len(codes.COLUMNS) : machine.end_set] = [unit.stats[key] for key in self.changing]
        return machine

    def _row(self, kind: str, stats: dict[str, Value]) -> list[int]:
        return [self._assembler.encoded(stats[key]) for key in self._columns[kind]]

    def _unit_row(self, unit: Unit) -> list[int]:
        fixed: dict[str, Value] = {
            "id": unit.id,
            "archetype": unit.archetype,
            "at": 0,
            "terrain": 0,
            "moved": 0,
        }
        healths = dict.fromkeys(("health", "full_health"), unit.max_health)
        return self._row("unit", {**unit.stats, **fixed, **healths, **unit.base._asdict()})

    def _weapon_row(self, name: str | None) -> list[int]:
        stats = self._catalog.own_stats("weapon", name)
        return self._row("weapon", {**stats, "id": name or NO_WEAPON})

    def _terrain_row(self, name: str) -> list[int]:
        return self._row("terrain", self._catalog.terrain_entry(name))

    def _preparations(self, table: str, name: str, position: int) -> Iterator[tuple[str, str, int]]:
        """The scripts of the same ability that have set its caster's stats before this one runs."""
        effects = self._catalog.abilities[name].all_effects if table == "abilities" else ()
        for earlier, effect in enumerate(effects[:position]):
            script = self._programs.scripts.get((table, name, earlier))
            if script and script.stats_set and effect.side == "self":
                yield table, name, earlier

    def like_terrains(self, names: list[str], programs: Iterable[Program]) -> list[int]:
        """For each, the position of the first that these programs cannot tell from it."""
        read = {key for each in programs for kind, key in each.stats_read if kind == "terrain"}
        is_read = [key in read for key in self._columns["terrain"]]
        rows = [[*compress(self._terrain_row(name), is_read)] for name in names]
        return [*map(rows.index, rows)]

    def _program(self, program: Program) -> tuple[int, ...]:
        start, parts = self._assembler.add(program), program.all_of(Over)[:MOST_ASSUMED]
        alone = self._assembler.add(program, parts) if parts else start
        first = len(self._parts)
        self._parts += [self._assembler.add_part(part, program) for part in parts]
        return start, alone, first, len(self._parts), 0, bool(program.all_of(SetStat))


@cache
def _line() -> tuple[Array, Array]:
    """Distances and sight on a row of tiles. The last place is the first, but out of sight."""
    places = np.arange(codes.UNSEEN + 1)
    along, is_open = places % codes.UNSEEN, places != codes.UNSEEN
    distances = aligned_zeros((len(places),) * 2, np.int16)
    distances[:] = abs(along[:, None] - along)
    return distances, as_words(is_open[:, None] & is_open | np.eye(len(places), dtype=np.bool_))
