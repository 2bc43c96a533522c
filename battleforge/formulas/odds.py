"""Every outcome of a program, with its exact chance.

An expression changes nothing, so its parts are independent and their odds combine. A script is
followed a line at a time, and ways that differ only in names that it no longer needs are merged.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, product
from typing import Any, NamedTuple, TypeVar

from battleforge.formulas import tree
from battleforge.formulas.arithmetic import MOST_DICE, MOST_SIDES, held
from battleforge.formulas.evaluation import COMPARISONS, OPERATIONS, Scene, assign, value_of
from battleforge.formulas.tree import Constant, Node, Program, Statement

K = TypeVar("K", bound=Hashable)
Chances = dict[K, float]
Values = tuple[int, ...]  # of a script's own names, and then of the stats that it sets

MOST_WORK = 400_000  # steps of about a microsecond


class TooManyOutcomesError(Exception):
    """The caller should take a sample instead."""


class Outcome(NamedTuple):
    result: int
    stats: Values  # as in `Program.stats_set`


class Work:
    """One allowance for all the counting that an answer takes."""

    def __init__(self, allowed: int = MOST_WORK) -> None:
        self._left = allowed

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise TooManyOutcomesError


def merged(weighted: Iterable[tuple[K, float]]) -> Chances[K]:
    chances: Chances[K] = defaultdict(float)
    for key, chance in weighted:
        chances[key] += chance
    return dict(chances)


def outcomes(program: Program, scene: Scene, work: Work) -> Chances[Outcome]:
    """It rolls no die, and leaves the scene's entries as they were."""
    return _Counter(program, scene, work).outcomes()


class _Counter:
    def __init__(self, program: Program, scene: Scene, work: Work) -> None:
        self._program, self._scene, self._work = program, scene, work
        self._slots = [(scene.names, name) for name in program.own_names]
        self._slots += [(scene.names[owner], key) for owner, key in program.stats_set]

    def outcomes(self) -> Chances[Outcome]:
        program, names = self._program, len(self._program.own_names)
        self._scene.names |= dict.fromkeys(program.own_names, 0)
        start, result = self._values(), program.own_names.index(program.result)
        try:
            ends = self._block(program.statements, {start: 1.0}, frozenset([program.result]))
        finally:
            self._load(start)
        return merged((Outcome(end[result], end[names:]), chance) for end, chance in ends.items())

    def _values(self) -> Values:
        return tuple([holder[key] for holder, key in self._slots])

    def _load(self, values: Values) -> None:
        for (holder, key), value in zip(self._slots, values, strict=True):
            holder[key] = value

    def _block(
        self, body: Sequence[Statement], ways: Chances[Values], needed: frozenset[str]
    ) -> Chances[Values]:
        for statement, later in zip(body, _needed_after(tuple(body), needed), strict=True):
            if not ways:
                break
            if isinstance(statement, tree.If):
                ways = merged(self._branches(statement, ways, later))
            else:
                ways = merged(self._assigned(statement, ways))
            if len(ways) > 1:
                spent = {at for at, name in enumerate(self._program.own_names) if name not in later}
                ways = merged(
                    (tuple([0 if at in spent else each for at, each in enumerate(values)]), chance)
                    for values, chance in ways.items()
                )
        return ways

    def _assigned(
        self, statement: tree.SetName | tree.SetStat, ways: Chances[Values]
    ) -> Iterator[tuple[Values, float]]:
        for values, chance in ways.items():
            self._load(values)
            options = self._chances(statement.value)
            self._work.spend(len(options) * (2 + len(values)) + _size(statement))
            for value, share in options.items():
                assign(statement, value, self._scene)
                yield self._values(), chance * share

    def _branches(
        self, statement: tree.If, ways: Chances[Values], needed: frozenset[str]
    ) -> Iterator[tuple[Values, float]]:
        for test, body in statement.branches:
            taken: Chances[Values] = {}
            passed: Chances[Values] = {}
            self._work.spend(len(ways) * (_size(test) + len(self._slots)))
            for values, chance in ways.items():
                self._load(values)
                for holds, share in self._truths(test).items():
                    (taken if holds else passed)[values] = chance * share
            yield from self._block(body, taken, needed).items()
            ways = passed
        yield from self._block(statement.otherwise, ways, needed).items()

    def _truths(self, test: Node) -> Chances[bool]:
        return merged((bool(value), chance) for value, chance in self._chances(test).items())

    def _chances(self, node: Node) -> Chances[Any]:
        if not node.has_dice:
            return {value_of(node, self._scene): 1.0}
        match node:
            case tree.Arithmetic():
                chances = self._chances(node.first)
                for sign, operand in node.steps:
                    pairs = self._pairs(chances, self._chances(operand))
                    chances = merged((held(OPERATIONS[sign](a, b)), p) for a, b, p in pairs)
                return chances
            case tree.Compare():
                return self._compare(node)
            case tree.Logic():
                return self._logic(node)
            case tree.Choice():
                return merged(
                    (value, chance * share)
                    for holds, chance in self._truths(node.test).items()
                    for value, share in self._chances(
                        node.chosen if holds else node.otherwise
                    ).items()
                )
            case tree.Roll():
                return merged(
                    (value, chance * share)
                    for (dice, sides, limit), chance in self._all(node.dice, node.sides, node.limit)
                    for value, share in self._roll(node, dice, sides, limit).items()
                )
        return self._from_parts(node)

    def _pairs(self, one: Chances[Any], other: Chances[Any]) -> Iterator[tuple[Any, Any, float]]:
        self._work.spend(len(one) * len(other))
        return ((a, b, p * q) for a, p in one.items() for b, q in other.items())

    def _all(self, *nodes: Node) -> Iterator[tuple[tuple[Any, ...], float]]:
        each = [self._chances(node) for node in nodes]
        self._work.spend(math.prod(map(len, each)) * (4 + len(nodes)))
        for picked in product(*(chances.items() for chances in each)):
            yield tuple(value for value, _ in picked), math.prod(chance for _, chance in picked)

    def _compare(self, node: tree.Compare) -> Chances[int]:
        holding, failed = self._chances(node.first), []
        for sign, operand in node.steps:
            pairs = [*self._pairs(holding, self._chances(operand))]
            failed += [(0, p) for a, b, p in pairs if not COMPARISONS[sign](a, b)]
            if not (holding := merged((b, p) for a, b, p in pairs if COMPARISONS[sign](a, b))):
                break
        return merged([*failed, *((1, chance) for chance in holding.values())])

    def _logic(self, node: tree.Logic) -> Chances[int]:
        going_on, settled = 1.0, []
        for operand in node.operands:
            truths = self._truths(operand)
            if (not node.is_and) in truths:
                settled.append((int(not node.is_and), going_on * truths[not node.is_and]))
            if node.is_and not in truths:
                return merged(settled)
            going_on *= truths[node.is_and]
        return merged([*settled, (int(node.is_and), going_on)])

    def _roll(self, node: tree.Roll, dice: int, sides: int, limit: int) -> Chances[int]:
        dice, sides = held(dice, 0, MOST_DICE), held(sides, 1, MOST_SIDES)
        if node.counts == "total":
            self._work.spend(dice * dice * sides // 8 + dice * sides)
            return _totals(dice, sides)
        faces = held(sides + 1 - limit if node.counts == "at_least" else limit, 0, sides)
        self._work.spend(2 * dice)
        return {
            hits: ways / sides**dice
            for hits in range(dice + 1)
            if (ways := math.comb(dice, hits) * faces**hits * (sides - faces) ** (dice - hits))
        }

    def _from_parts(self, node: Node) -> Chances[Any]:
        """For a node that works out all its parts. A choice of entry goes first: none is a key."""
        for name, part in vars(node).items():
            if choice := _choice_of_entry(node, name, part):
                chosen, otherwise = (replace(node, **{name: each}) for each in choice[1:])
                return self._chances(tree.Choice(choice[0], chosen, otherwise))
        parts, rebuilt = _parts(node)
        return merged(
            (value_of(rebuilt(*map(Constant, values)), self._scene), chance)
            for values, chance in self._all(*parts)
        )


def _choice_of_entry(node: Node, name: str, part: object) -> tuple[Node, Node, Node] | None:
    """The test and the two entries, if this part of the node is an entry that dice choose."""
    if not isinstance(node, tree.Stat | tree.OnBoard) or not isinstance(part, Node):
        return None
    if isinstance(part, tree.Choice) and part.has_dice:
        return part.test, part.chosen, part.otherwise
    if isinstance(part, tree.Stat) and (inner := _choice_of_entry(part, "owner", part.owner)):
        return inner[0], replace(part, owner=inner[1]), replace(part, owner=inner[2])
    return None


def _parts(node: Node) -> tuple[Sequence[Node], Callable[..., Node]]:
    match node:
        case tree.Lookup():
            return node.keys, lambda *keys: tree.Lookup(node.table, keys)
        case tree.OneOf():
            return (node.item, *node.options), lambda item, *options: tree.OneOf(item, options)
        case tree.Absolute():
            return (node.operand,), tree.Absolute
        case tree.Has():
            return (node.word, node.words), tree.Has
    assert isinstance(node, tree.Overlap)
    return (node.one, node.other), tree.Overlap


@lru_cache(maxsize=64)
def _totals(dice: int, sides: int) -> Chances[int]:
    ways = [1]
    for _ in range(dice):
        sums = [0] * sides + [*accumulate(ways + [0] * (sides - 1))]
        ways = [high - low for low, high in zip(sums, sums[sides:], strict=False)]
    every = sides**dice
    return {dice + above: count / every for above, count in enumerate(ways)}


@lru_cache(maxsize=1_024)
def _size(node: Node) -> int:
    """About how many steps it takes to work out once."""
    return sum(1 for _ in node.parts()) * (16 if node.all_of(tree.Over) else 1) // 4 + 1


@lru_cache(maxsize=1_024)
def _needed_after(body: tuple[Statement, ...], at_end: frozenset[str]) -> list[frozenset[str]]:
    """For each statement, the names that are read later."""
    needed = [at_end]
    for statement in body[:0:-1]:
        needed.append(needed[-1] | {each.name for each in statement.all_of(tree.Name)})
    return needed[::-1][: len(body)]
