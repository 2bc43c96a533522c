"""Checks that every game's validation makes."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from battleforge.core.errors import Violation, violation
from battleforge.core.text.words import composed, suggestion

Violations = Iterator[Violation]


def within(path: str, value: float | None, least: float, most: float) -> Violations:
    if value is not None and not least <= value <= most:
        problem = f"is {value}, but it must be from {least:,} to {most:,}."
        yield fault_at("out_of_range", path, problem, value=value, least=least, most=most)


def few_enough(path: str, count: int, most: int) -> Violations:
    if count > most:
        yield fault_at("out_of_range", path, f"has {count}, but the most is {most}.", value=count)


def fault_at(rule: str, path: str, problem: str, **values: object) -> Violation:
    """A violation or a warning whose message begins with its place."""
    return violation(rule, f"{path} {problem}", path=path, **values)


def lookalikes(table: str, ids: Iterable[str]) -> Violations:
    for each in repeated(map(composed, dict.fromkeys(ids))):
        problem = "is there twice, with its accents encoded in two ways. Rename or remove one."
        yield fault_at("lookalike_ids", f"{table}.{each}", problem)


def repeated(items: Iterable[str]) -> list[str]:
    return [item for item, count in Counter(items).items() if count > 1]


def known(
    path: str, value: str | None, ids: Collection[str], noun: str, advice: str = ""
) -> Violations:
    if value is not None and value not in ids:
        message = f"{path} names {value!r}, but there is no such {noun}. {suggestion(value, ids)}"
        yield violation("unknown_reference", f"{message} {advice}".strip(), path=path, value=value)
