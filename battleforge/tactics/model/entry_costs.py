"""What a unit pays to enter each terrain, under a designer's own `movement.cost`."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from battleforge.formulas.evaluation import Entry, Scene, run
from battleforge.formulas.likeness import first_alike
from battleforge.formulas.tree import Program
from battleforge.tactics.grid.board import Costs

MOST_ROUNDS_TRIED = 100


def costs_in(scene: Scene, cost: Program, terrains: Iterable[Entry]) -> Costs:
    found = {}
    for terrain in terrains:
        scene.names["terrain"] = terrain
        if (value := run(cost, scene)) > 0:
            found[terrain["id"]] = value
    return found


class _OneTile:
    def distance(self, one: Entry, other: Entry) -> int:
        return 0

    def sees(self, one: Entry, other: Entry) -> bool:
        return True


class EntryCosts(NamedTuple):
    """For questions about a whole match, during which a cost may change."""

    cost: Program
    terrains: list[Entry]
    changing: Collection[str]  # the stats that scripts set

    def ever(self, unit: Mapping[str, Any]) -> Costs:
        """Those of the first round, and for any other terrain the first found as things change."""
        found: dict[str, int] = {}
        for entry, number in self._cases({**unit, "terrain": self.terrains[0]}):
            names = {"unit": entry, "round": number, "friends": [entry], "enemies": []}
            closed = [each for each in self.terrains if each["id"] not in found]
            found |= costs_in(Scene(names, _OneTile()), self.cost, closed)
        return found

    def _cases(self, unit: Entry) -> Iterator[tuple[Entry, int]]:
        """One thing differs in each."""
        for number in sorted({*first_alike([self.cost], "round", MOST_ROUNDS_TRIED + 1)[1:]}):
            yield unit, number
        read = {key for kind, key in self.cost.stats_read if kind == "unit"}
        for key in sorted(read & {"health", "moved", *self.changing}):
            yield from ((unit | {key: value}, 1) for value in (1, 0) if value or key != "health")
        if "terrain" in read:
            yield from ((unit | {"terrain": each}, 1) for each in self.terrains)
