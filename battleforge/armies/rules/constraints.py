"""The last rule: a catalog's constraints, and then a caller's own."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from battleforge.armies.model.catalog import ArmyCatalog, Constraint
from battleforge.armies.model.lists import ArmyList
from battleforge.armies.rules.costing import Costing
from battleforge.armies.wording import detachment_name, is_outside, range_text, selector_name
from battleforge.core.arguments import require_function
from battleforge.core.errors import UsageError, Violation, violation
from battleforge.core.model.checks import Violations
from battleforge.core.text.words import counted, shown


def catalog_constraints(army: ArmyList, catalog: ArmyCatalog, costs: Costing) -> Violations:
    for constraint in catalog.constraints:
        if constraint.kind == "points_share":
            yield from _share(army, constraint, catalog, costs)
        elif constraint.scope == "army":
            yield from _count(army.name, None, constraint, catalog, costs)
        else:
            for at, detachment in enumerate(army.detachments):
                holder = detachment_name(at + 1, detachment, catalog)
                yield from _count(holder, at, constraint, catalog, costs)


def share_in_points(constraint: Constraint, limit: int) -> tuple[int | None, int | None]:
    """A minimum rounds up and a maximum down, so that neither lets a fraction through."""
    least, most = constraint.min, constraint.max
    return (
        None if least is None else -(-least * limit // 100),
        None if most is None else most * limit // 100,
    )


def _count(
    holder: str, at: int | None, constraint: Constraint, catalog: ArmyCatalog, costs: Costing
) -> Violations:
    count = costs.count(unit=constraint.unit, category=constraint.category, detachment=at)
    if is_outside(count, *(ends := (constraint.min, constraint.max))):
        units = counted(count, f"{selector_name(constraint, catalog)} unit")
        message = f"{holder} has {units}, but takes {range_text(*ends)}."
        number = None if at is None else at + 1
        yield _broken(constraint, message, detachment=number, count=count, min=ends[0], max=ends[1])


def _share(
    army: ArmyList, constraint: Constraint, catalog: ArmyCatalog, costs: Costing
) -> Violations:
    points = costs.points(unit=constraint.unit, category=constraint.category)
    least, most = share_in_points(constraint, army.points_limit)
    if is_outside(points, least, most):
        if least is not None and points < least:
            rule, percent = f"must spend at least {least:,}", constraint.min
        else:
            rule, percent = f"may spend at most {most:,}", constraint.max
        message = (
            f"{army.name} spends {counted(points, 'point')} on {selector_name(constraint, catalog)}"
            f", but {rule} ({percent}% of its limit of {army.points_limit:,})."
        )
        yield _broken(constraint, message, points=points, min=least, max=most, percent=percent)


def _broken(constraint: Constraint, message: str, **values: object) -> Violation:
    values |= {"kind": constraint.kind, "unit_id": constraint.unit, "category": constraint.category}
    return violation("constraint", message, **{k: v for k, v in values.items() if v is not None})


def own_constraints(army: ArmyList, catalog: ArmyCatalog, checks: Any) -> Violations:
    for check in _one_or_many(checks):
        require_function("constraints: each one", check, "army", "catalog")
        name = getattr(check, "__name__", "a function")
        for each in _one_or_many(check(army, catalog)):
            if isinstance(each, Violation):
                yield replace(each, rule="constraint")
            elif isinstance(each, str) and each.strip():
                yield violation("constraint", each, function=name)
            elif each is not None:  # True and False could each mean either thing
                raise UsageError(
                    f"constraints: {name} returned {shown(each)}. Return None if the list is "
                    "fine, or else a sentence that says what is wrong."
                )


def _one_or_many(value: object) -> Iterable[Any]:
    return value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
