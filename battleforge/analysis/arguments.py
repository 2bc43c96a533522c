"""Refusing what is not a design, with an example of the right call."""

from typing import Any

from battleforge.core.errors import UsageError
from battleforge.core.protocols import Design
from battleforge.core.text.words import shown


def not_a_design(function: str, given: object) -> UsageError:
    usage = f'{function} takes a design, as in bf.{function}(bf.load("ford")), not {shown(given)}.'
    return UsageError(f"{usage} {getattr(given, 'HOW_TO_PLAY', '')}".strip())


def require_design(function: str, given: object) -> None:
    if not isinstance(given, Design):
        raise not_a_design(function, given)


def one_or_many(given: object) -> list[Any]:
    """As a list. An empty one counts as one thing, so that the caller's check refuses it."""
    return list(given) if isinstance(given, list | tuple) and given else [given]


def design_list(function: str, given: object) -> list[Any]:
    designs = one_or_many(given)
    for design in designs:
        require_design(function, design)
    return designs


def require(function: str, given: object, kind: type, example: str) -> None:
    if not isinstance(given, kind):
        call = f"bf.studies.{function}({example})"
        raise UsageError(f"{function} cannot take {shown(given)}. Call it as in {call}.")
