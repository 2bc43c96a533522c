"""What a unit pays to enter each terrain, under a designer's own `movement.cost`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from battleforge.formulas.bounds import EITHER, Bounds, Span
from battleforge.formulas.evaluation import Entry, Scene, run
from battleforge.formulas.tree import Program
from battleforge.tactics.grid.board import Costs


def costs_in(scene: Scene, cost: Program, terrains: Iterable[Entry]) -> Costs:
    found = {}
    for terrain in terrains:
        scene.names["terrain"] = terrain
        if (value := run(cost, scene)) > 0:
            found[terrain["id"]] = value
    return found


def at_any_time(unit: Entry, changing: Mapping[str, Span], terrains: list[Entry]) -> Entry:
    """A living unit for `Bounds`, with all that could become of it in a match."""
    health = Span(1, max(1, unit["full_health"]))
    return {**unit, **changing, "health": health, "moved": EITHER, "terrain": terrains}


class _OneTile:
    def distance(self, one: Entry, other: Entry) -> int:
        return 0

    def sees(self, one: Entry, other: Entry) -> bool:
        return True


class EntryCosts(NamedTuple):
    """For questions about a whole match, during which a cost may change."""

    cost: Program
    terrains: list[Entry]
    changing: Mapping[str, Span]  # the stats that scripts and effects change

    def at_first(self, unit: Entry) -> Costs:
        """In the first round, were it alone."""
        entry = unit | {"terrain": self.terrains[0]}
        names = {"unit": entry, "round": 1, "friends": [entry], "enemies": []}
        return costs_in(Scene(names, _OneTile()), self.cost, self.terrains)

    def least(
        self, unit: Entry, friends: Sequence[Entry], enemies: Sequence[Entry], last_round: int
    ) -> Costs:
        """Of each terrain that may ever be open to it. It never pays less."""
        own, *others = (
            at_any_time(each, self.changing, self.terrains) for each in (unit, *friends, *enemies)
        )
        names = {"unit": own, "round": Span(1, max(1, last_round))}
        groups = {"friends": others[: len(friends)], "enemies": others[len(friends) :]}
        spans = {
            each["id"]: Bounds({**names, **groups, "terrain": each}).of_formula(self.cost)
            for each in self.terrains
        }
        return {name: max(1, span.least) for name, span in spans.items() if span.most > 0}
