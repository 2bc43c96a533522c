"""A whole number as a set of small numbers, such as units: it has a bit for each."""

from typing import Any

from battleforge.compiler.jit import built_in


@built_in
def lowest_bit(word: int) -> Any:
    """Its position, or 64 if there is none."""


@built_in
def highest_bit(word: int) -> Any:
    """Its position, or -1 if there is none."""


@built_in
def nth_bit(word: int, number: int) -> Any:
    """The position of the set bit that has so many below it."""


@built_in
def bit_count(word: int) -> Any:
    """How many are set."""


@built_in
def each_bit(word: int) -> Any:
    """Their positions, lowest first. A loop over them has no `if` to guess wrong."""
