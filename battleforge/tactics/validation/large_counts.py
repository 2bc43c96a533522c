"""Warnings of more dice or strikes than the rules allow, as a large stack easily asks for.

In play the rest are left out without a word, so every result would be wrong.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from battleforge.core.model.checks import Violations, fault_at
from battleforge.formulas import tree
from battleforge.formulas.arithmetic import MOST_DICE, MOST_SIDES
from battleforge.formulas.bounds import ANY_NUMBER, EITHER, Bounds, Span
from battleforge.formulas.evaluation import Entry
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.limits import MAX_STRIKES
from battleforge.tactics.model.programs import NO_WEAPON, Programs

STRIKES = "combat.strikes"
# By what is counted, the most and the fix.
_LIMITS = {
    "dice": (MOST_DICE, "Roll fewer and scale the result, as in `d(10, 6) * count // 10`."),
    "sides on a die": (MOST_SIDES, "Roll a smaller die, and multiply."),
    "strikes": (MAX_STRIKES, "Make fewer, and let each deal more."),
}

Names = dict[str, Any]
Counts = Iterator[tuple[str, int]]


class Fresh(NamedTuple):
    """A unit as it starts."""

    entry: Entry
    weapons: Sequence[str]
    abilities: Sequence[str]


def count_warnings(catalog: Catalog, programs: Programs, units: Sequence[Fresh]) -> Violations:
    """Only of what is sure to be too many, if the line is run when a unit meets its like."""
    for path, program in programs.by_path.items():
        if program.has_dice or path == STRIKES:
            excesses = (
                (unit, what, count)
                for unit in units
                if not path.startswith("abilities.") or path.split(".")[1] in unit.abilities
                for weapon in unit.weapons or [NO_WEAPON]
                for what, count in _counts(path, program, _names(catalog, unit.entry, weapon))
                if count > _LIMITS[what][0]
            )
            if first := next(excesses, None):
                (unit, what, count), (most, fix) = first, _LIMITS[first[1]]
                problem = (
                    f"asks for {count:,} {what} for {unit.entry['id']}, who gets only {most:,}."
                )
                yield fault_at("too_many", path, f"{problem} {fix}")


def _names(catalog: Catalog, unit: Entry, weapon: str) -> Names:
    own = unit | {"moved": EITHER, "terrain": [*map(catalog.terrain_entry, catalog.terrain)]}
    arm = catalog.own_stats("weapon", weapon) | {"id": weapon}
    names = {"unit": own, "target": own, "weapon": arm, "target_weapon": arm}
    return names | {"friends": [own], "enemies": [own]}


def _counts(path: str, program: tree.Program, names: Names) -> Counts:
    names |= dict.fromkeys(program.own_names, Span(0, 0))
    yield from _in_block(program.statements, names)
    if path == STRIKES:
        yield "strikes", names[program.result].least


def _in_block(statements: Iterable[tree.Statement], names: Names) -> Counts:
    """It keeps in `names` what each of them could hold."""
    for statement in statements:
        if isinstance(statement, tree.If):
            yield from _in_branches(statement, names)
            continue
        yield from _in_formula(statement.value, Bounds(names))
        if isinstance(statement, tree.SetName):
            names[statement.name] = Bounds(names).of(statement.value)
        else:
            _forget(statement, names)


def _forget(change: tree.SetStat, names: Names) -> None:
    names[change.owner] = names[change.owner] | {change.key: ANY_NUMBER}


def _in_branches(statement: tree.If, names: Names) -> Counts:
    ends = []
    for test, body in (*statement.branches, (tree.Constant(1), statement.otherwise)):
        yield from _in_formula(test, Bounds(names))
        if (truth := Bounds(names).of(test)) != (0, 0):
            ends.append(dict(names))
            yield from _in_block(body, ends[-1])
        if truth.least > 0 or truth.most < 0:
            break
    for name in {each.name for each in statement.all_of(tree.SetName)}:
        spans = [end[name] for end in ends]
        names[name] = Span(min(each.least for each in spans), max(each.most for each in spans))
    for change in statement.all_of(tree.SetStat):
        _forget(change, names)


def _in_formula(node: tree.Node, bounds: Bounds) -> Counts:
    skipped: set[tree.Roll] = set()
    for choice in (each for each in node.all_of(tree.Choice) if each.has_dice):
        truth = bounds.of(choice.test)
        if truth.least == truth.most:
            skipped.update((choice.otherwise if truth.least else choice.chosen).all_of(tree.Roll))
    for roll in (each for each in node.all_of(tree.Roll) if each not in skipped):
        yield "dice", bounds.of(roll.dice).least
        yield "sides on a die", bounds.of(roll.sides).least
