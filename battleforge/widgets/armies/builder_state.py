"""A list being built, and which of its units is picked. It holds no widget."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from battleforge.armies.editing import ListEdits, default_selection, with_option
from battleforge.armies.model.catalog import ArmyCatalog
from battleforge.armies.model.lists import ArmyList
from battleforge.armies.model.selections import Selection
from battleforge.armies.rules.costing import Costing
from battleforge.core.errors import Violation
from battleforge.widgets.edit_session import EditSession

Place = tuple[int | None, int | None]  # a detachment and a unit, from 0. Neither is the whole list.


class Findings:
    """A list's problems, or its warnings, by the place that each is about."""

    def __init__(self, found: Sequence[Violation]) -> None:
        self.all = found
        self._by_place: dict[Place, list[Violation]] = defaultdict(list)
        for each in found:
            self._by_place[_position(each, "detachment"), _position(each, "unit")].append(each)

    def at(self, detachment: int | None = None, unit: int | None = None) -> list[Violation]:
        return self._by_place.get((detachment, unit), [])

    def within(self, detachment: int) -> int:
        """How many a detachment has, with its units'."""
        return sum(len(found) for (at, _), found in self._by_place.items() if at == detachment)


@dataclass(frozen=True)
class Review:
    army: ArmyList
    costs: Costing
    problems: Findings
    warnings: Findings

    def at(self, detachment: int | None = None, unit: int | None = None) -> list[list[Violation]]:
        return [each.at(detachment, unit) for each in (self.problems, self.warnings)]


class BuilderState:
    def __init__(self, army: ArmyList, catalog: ArmyCatalog) -> None:
        self.catalog = catalog
        self.session = EditSession(army, ListEdits(catalog))
        self._picked = 0, 0
        self._review: Review | None = None

    @property
    def army(self) -> ArmyList:
        return self.session.document

    @property
    def review(self) -> Review:
        if self._review is None or self._review.army is not self.army:
            army, catalog = self.army, self.catalog
            problems, warnings = army.validate(catalog), army.warnings(catalog)
            if problems and not army._models:  # that it has too few goes without saying
                warnings = [each for each in warnings if each.rule != "team_size"]
            self._review = Review(army, army.cost(catalog), Findings(problems), Findings(warnings))
        return self._review

    @property
    def picked(self) -> Place:
        """The nearest that is still there, since undo may have taken it away."""
        if not (detachments := self.army.detachments):
            return None, None
        at = min(self._picked[0], len(detachments) - 1)
        units = len(detachments[at].units)
        return at, min(self._picked[1], units - 1) if units else None

    @property
    def selection(self) -> Selection | None:
        at, position = self.picked
        return None if at is None or position is None else self.army._unit_at(at, position)

    def edit(self, change: Callable[[ArmyList], ArmyList]) -> None:
        self.session.do(lambda: self.session.edit(change))

    def edit_picked(self, change: Callable[[ArmyList, int, int], ArmyList]) -> None:
        at, position = self.picked
        if at is not None and position is not None:
            self.edit(lambda army: change(army, at, position))

    def pick(self, detachment: int, unit: int = 0) -> None:
        self._picked = detachment, unit
        self.session.do(lambda: None)

    def add_detachment(self, kind: str) -> None:
        def add(army: ArmyList) -> ArmyList:
            grown = army.add_detachment(kind)
            self._picked = len(army.detachments), 0
            return grown

        self.edit(add)

    def add_unit(self, detachment: int, unit: str | Selection) -> None:
        def add(army: ArmyList) -> ArmyList:
            new = default_selection(unit, self.catalog) if isinstance(unit, str) else unit
            grown = army.add_unit(detachment, new)
            self._picked = detachment, len(army.detachments[detachment].units)
            return grown

        self.edit(add)

    def set_option(self, key: str, read: Callable[[int], int]) -> None:
        """`read` gives the new count from the present one."""

        def change(army: ArmyList, at: int, position: int) -> ArmyList:
            old = army._unit_at(at, position)
            options = with_option(old, key, read(old.options.get(key, 0)), self.catalog)
            return army.replace_unit(at, position, old, options=options)

        self.edit_picked(change)


def _position(problem: Violation, key: str) -> int | None:
    number = problem.values.get(key)
    return number - 1 if isinstance(number, int) else None
