"""What a list costs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from battleforge.armies.model.catalog import ArmyCatalog
from battleforge.armies.model.lists import ArmyList, Lookup
from battleforge.armies.model.selections import Selection
from battleforge.core.arguments import whole_number
from battleforge.core.errors import UsageError
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted


def unit_points(selection: Selection, catalog: ArmyCatalog) -> int:
    """Unknown units and options cost nothing."""
    if (unit := catalog.units.get(selection.unit)) is None:
        return 0
    points, offered = unit.points, unit.options
    points += unit.points_per_model * unit.extra_models(selection.models)
    for key, times in selection.options.items():
        if (option := offered.get(key)) is not None:
            points += option.points * times * option.times_paid(selection.models)
    return points


Selector = tuple[str | None, str | None]  # a unit id, or a category


@dataclass(frozen=True)
class Costing:
    """`detachments[0]` is the first detachment's points, and `units[0][2]` its third unit's."""

    total: int
    detachments: tuple[int, ...]
    units: tuple[tuple[int, ...], ...]
    _counts: Sequence[Counter[Selector]] = field(compare=False)  # for each detachment
    _points: Sequence[Counter[Selector]] = field(compare=False)

    def count(
        self, *, unit: str | None = None, category: str | None = None, detachment: int | None = None
    ) -> int:
        """How many units have that id or category, in the army or in the detachment there."""
        return _selected(self._counts, (unit, category), detachment)

    def points(
        self, *, unit: str | None = None, category: str | None = None, detachment: int | None = None
    ) -> int:
        """The points of the units that `count` counts."""
        return _selected(self._points, (unit, category), detachment)

    def __repr__(self) -> str:
        return f"<Costing: {counted(self.total, 'point')}, by unit {[*map(list, self.units)]}>"


def _selected(tallies: Sequence[Counter[Selector]], selector: Selector, at: int | None) -> int:
    if selector.count(None) != 1:
        raise UsageError('Select one unit or one category, as in category="troops".')
    if at is None:
        return sum(tally[selector] for tally in tallies)
    if not tallies:
        raise UsageError("detachment: this list has none.")
    return tallies[whole_number("detachment", at, 0, len(tallies) - 1)][selector]


@supplies(ArmyList.cost)
def costing(
    army: ArmyList, catalog: ArmyCatalog | None = None, *, lookup: Lookup | None = None
) -> Costing:
    army, catalog = army._with_catalog(catalog, lookup)
    detachments = army.detachments
    units = tuple(tuple(unit_points(u, catalog) for u in each.units) for each in detachments)
    counts, points = ([Counter[Selector]() for _ in detachments] for _ in range(2))
    for at, detachment in enumerate(detachments):
        for selection, cost in zip(detachment.units, units[at], strict=True):
            unit = catalog.units.get(selection.unit)
            categories = {(None, each) for each in unit.categories} if unit else ()
            for selector in ((selection.unit, None), *categories):
                counts[at][selector] += 1
                points[at][selector] += cost
    subtotals = tuple(map(sum, units))
    return Costing(sum(subtotals), subtotals, units, counts, points)
