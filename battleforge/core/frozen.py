"""A mapping that cannot change, for the tables inside a design."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar, get_args

K = TypeVar("K")
V = TypeVar("V", covariant=True)

MAX_ENTRIES = 2_000  # of one table in a design, such as a catalog's archetypes


class FrozenDict(Mapping[K, V]):
    """Unlike `MappingProxyType`, it hashes, pickles and can be a field of a file model."""

    __slots__ = ("_items",)

    def __init__(self, items: Mapping[K, V] | Iterable[tuple[K, V]] = ()) -> None:
        self._items = dict(items)

    def __getitem__(self, key: K) -> V:
        return self._items[key]

    def __iter__(self) -> Iterator[K]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __hash__(self) -> int:
        return hash(frozenset(self._items.items()))

    def __repr__(self) -> str:
        return repr(self._items)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema  # keeps `import battleforge` light

        keys, values = (handler.generate_schema(argument) for argument in get_args(source))
        table = core_schema.dict_schema(keys, values, max_length=MAX_ENTRIES)
        return core_schema.no_info_after_validator_function(
            cls,
            table,
            serialization=core_schema.plain_serializer_function_ser_schema(
                dict, return_schema=table
            ),
        )
