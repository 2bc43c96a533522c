"""Copying the start of one array to another, as the C library does it."""

from typing import Any

from numpy.typing import NDArray

from battleforge.compiler.jit import built_in


@built_in
def copy_items(target: NDArray[Any], source: NDArray[Any], count: int) -> None:
    """Both have one axis and are of one type. Nothing checks that they are long enough."""
