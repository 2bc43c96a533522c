"""The rules that a list must keep. Every broken one is reported, in a fixed order."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from battleforge.armies.model.catalog import ArmyCatalog, DetachmentType, Unit, name_of
from battleforge.armies.model.lists import ArmyList, Check, Lookup
from battleforge.armies.model.selections import Detachment, Selection
from battleforge.armies.rules.constraints import catalog_constraints, own_constraints
from battleforge.armies.rules.costing import costing
from battleforge.armies.sheets import macros
from battleforge.armies.wording import detachment_name, is_outside, range_text, unit_place
from battleforge.core.collector import collector_paused
from battleforge.core.errors import UsageError, Violation, violation
from battleforge.core.model.checks import Violations
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted, listed, nearest, suggestion

RULES = (
    "catalog",
    "catalog_version",
    "detachment_count",
    "detachment_limit",
    "unknown_detachment",
    "unknown_unit",
    "models",
    "unknown_option",
    "option_limit",
    "option_group",
    "not_allowed",
    "slot",
    "points_limit",
    "constraint",
)
MOST_SUGGESTIONS = 50  # each is slow, and a list may hold 400,000 unknown ids


class ListViolations(list[Violation]):
    def only(self, *rules: str) -> "ListViolations":
        """Those that break one of these rules."""
        for rule in rules:
            if rule not in RULES:
                raise UsageError(f"There is no rule {rule!r}. {suggestion(rule, RULES)}")
        return ListViolations(each for each in self if each.rule in rules)

    def _repr_html_(self) -> str:
        return str(macros().violations(self))


@supplies(ArmyList.validate)
def list_violations(
    army: ArmyList,
    catalog: ArmyCatalog | None = None,
    *,
    constraints: Iterable[Check] = (),
    lookup: Lookup | None = None,
) -> ListViolations:
    army, catalog = army._with_catalog(catalog, lookup)
    with collector_paused():  # a list may have 400,000 violations
        found = list(_Validator(army, catalog).all())
    return ListViolations([*found, *own_constraints(army, catalog, constraints)])


def slots_filled(
    detachment: Detachment, kind: DetachmentType, catalog: ArmyCatalog
) -> Counter[str]:
    units = (catalog.units.get(selection.unit) for selection in detachment.units)
    return Counter(slot for unit in units if unit and (slot := unit.slot_in(kind.slots)))


def _bounded(rule: str, has: str, count: int, ends: Sequence[int], **values: object) -> Violation:
    message = f"{has}, but takes {range_text(ends[0], ends[1])}."
    return violation(rule, message, **values, count=count, min=ends[0], max=ends[1])


class _Validator:
    def __init__(self, army: ArmyList, catalog: ArmyCatalog) -> None:
        self._army, self._catalog = army, catalog
        self._suggestions = 0

    def all(self) -> Violations:
        army, catalog = self._army, self._catalog
        yield from self._edition()
        yield from self._detachment_counts()
        for number, detachment in enumerate(army.detachments, 1):
            yield from self._detachment(number, detachment)
        costs, limit = costing(army, catalog), army.points_limit
        if costs.total > limit:
            message = (
                f"{army.name} costs {costs.total:,} points, "
                f"which is {costs.total - limit:,} over its limit of {limit:,}."
            )
            yield violation("points_limit", message, points=costs.total, max=limit)
        yield from catalog_constraints(army, catalog, costs)

    def _edition(self) -> Violations:
        army, catalog = self._army, self._catalog
        if army.catalog != catalog.id:
            message = (
                f"{army.name} was made for the catalog {army.catalog!r}, "
                f"but this one is {catalog.id!r}."
            )
            yield violation("catalog", message, named=army.catalog, actual=catalog.id)
        elif (named := army.catalog_version) != catalog.version:
            message = (
                f"{army.name} was made for version {named} of {catalog.title}, "
                f"but this is version {catalog.version}."
            )
            yield violation("catalog_version", message, named=named, actual=catalog.version)

    def _detachment_counts(self) -> Violations:
        army, catalog = self._army, self._catalog
        if is_outside(count := len(army.detachments), *catalog.detachments):
            has = f"{army.name} has {counted(count, 'detachment')}"
            yield _bounded("detachment_count", has, count, catalog.detachments)
        for key, kind in catalog.detachment_types.items():
            numbers = [n for n, each in enumerate(army.detachments, 1) if each.type == key]
            if kind.max is not None and len(numbers) > kind.max:
                many = counted(len(numbers), f"{name_of(key, kind)} detachment")
                message = (
                    f"{army.name} has {many} (number{'s' * (len(numbers) > 1)} {listed(numbers)}), "
                    f"but takes at most {kind.max:,}."
                )
                yield violation(
                    "detachment_limit", message, type=key, count=len(numbers), max=kind.max
                )

    def _detachment(self, number: int, detachment: Detachment) -> Violations:
        catalog, name = self._catalog, detachment_name(number, detachment, self._catalog)
        if (kind := catalog.detachment_types.get(detachment.type)) is None:
            message = f"{name} is of a type that {catalog.edition} does not have."
            message += self._suggestion(detachment.type, catalog.detachment_types)
            yield violation("unknown_detachment", message, detachment=number, type=detachment.type)
        for position, selection in enumerate(detachment.units, 1):
            place = unit_place(number, position, detachment, catalog)
            yield from self._unit(selection, kind, place, {"detachment": number, "unit": position})
        filled = slots_filled(detachment, kind, catalog) if kind else Counter()
        for slot, ends in kind.slots.items() if kind else ():
            if is_outside(filled[slot], *ends):
                has = f"{name} has {counted(filled[slot], 'unit')} in its {slot} slot"
                yield _bounded("slot", has, filled[slot], ends, detachment=number, category=slot)

    def _unit(
        self, selection: Selection, kind: DetachmentType | None, place: str, at: dict[str, object]
    ) -> Violations:
        catalog, key = self._catalog, selection.unit
        at = at | {"unit_id": key}
        if (unit := catalog.units.get(key)) is None:
            message = f"The unit {key!r} ({place}) is not in {catalog.edition}."
            yield violation("unknown_unit", message + self._suggestion(key, catalog.units), **at)
            return
        name = f"{name_of(key, unit)} ({place})"
        if is_outside(selection.models, *unit.models):
            has = f"{name} has {counted(selection.models, 'model')}"
            yield _bounded("models", has, selection.models, unit.models, **at)
        yield from self._options(selection, unit, name, at)
        if kind is not None and unit.slot_in(kind.slots) is None:
            role = f"counts as {listed(unit.categories, 'or')}" if unit.categories else ""
            slots = f"slots only for {listed(kind.slots)}" if kind.slots else "no slots"
            message = f"{name} {role or 'has no category'}, but that detachment has {slots}."
            yield violation("not_allowed", message, **at, categories=unit.categories)

    def _options(
        self, selection: Selection, unit: Unit, name: str, at: dict[str, object]
    ) -> Violations:
        for key, times in selection.options.items():
            if (option := unit.options.get(key)) is None:
                message = f"{name} has the option {key!r}, which it cannot take."
                message += self._suggestion(key, unit.options)
                yield violation("unknown_option", message, **at, option=key, count=times)
            elif times > option.max:
                message = (
                    f"{name} takes {name_of(key, option)} {counted(times, 'time')}, "
                    f"but may take it at most {counted(option.max, 'time')}."
                )
                yield violation(
                    "option_limit", message, **at, option=key, count=times, max=option.max
                )
        for key, group in unit.groups.items():
            if group.choose and is_outside(
                chosen := group.chosen(selection.options), *group.choose
            ):
                has = f"{name} has {counted(chosen, 'choice')} from {name_of(key, group)}"
                yield _bounded("option_group", has, chosen, group.choose, **at, group=key)

    def _suggestion(self, key: str, known: Collection[str]) -> str:
        self._suggestions += 1
        close = nearest(key, known) if self._suggestions <= MOST_SUGGESTIONS else None
        return f" Did you mean {close!r}?" if close else ""
