"""A kernel's arguments, laid out as 8-byte words.

A number is a word, and so is the address of a record. An array is its address and then its shape.
A tuple is its items, one after another.
"""

from typing import Any, NamedTuple

import numpy as np

WORD_BYTES = 8


class ArrayOf(NamedTuple):
    items: np.dtype[Any]
    axes: int


class TupleOf(NamedTuple):
    name: str
    fields: tuple[str, ...]  # empty unless it is a named tuple
    items: tuple["Layout", ...]


Layout = ArrayOf | TupleOf | np.dtype[Any]  # the last is a number's or a record's


class Packed:
    """An argument that is laid out once for many calls. Only its arrays' contents may change."""

    def __init__(self, value: object) -> None:
        self._value = value  # which keeps its memory alive
        words: list[int] = []
        self.layout = _add(value, words)
        self._words = np.array(words, np.uint64)
        self.address: int = self._words.ctypes.data


def _add(value: Any, words: list[int]) -> Layout:
    if isinstance(value, np.ndarray):
        if not value.flags.c_contiguous:
            raise TypeError("A kernel takes only contiguous arrays.")
        words += (value.ctypes.data, *value.shape)
        return ArrayOf(value.dtype, value.ndim)
    if isinstance(value, tuple):
        items = tuple([_add(each, words) for each in value])
        return TupleOf(type(value).__name__, getattr(value, "_fields", ()), items)
    if isinstance(value, np.void):
        words.append(np.frombuffer(value.data, np.uint8).ctypes.data)
        return value.dtype
    if isinstance(value, float | np.floating):
        words.append(int(np.float64(value).view(np.uint64)))
        return np.dtype(np.float64)
    words.append(int(value) % 2**64)
    is_kept = isinstance(value, bool | np.bool_ | np.uint64)
    return np.dtype(type(value) if is_kept else np.int64)
