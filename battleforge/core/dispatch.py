"""How shared code reaches a game's own part of it, without importing the games not in use."""

from collections.abc import Callable
from functools import cache, singledispatch, wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

from battleforge.core.collector import imported

if TYPE_CHECKING:
    from functools import _SingleDispatchCallable

T = TypeVar("T")

GAMES = ("armies", "cards", "raid", "tactics")


def by_game(default: Callable[..., T]) -> "_SingleDispatchCallable[T]":
    """`singledispatch`, which first imports the subpackage for its argument's game.

    For a function in `analysis` and a type from `cards`, that is `analysis.cards`, whose
    `__init__` imports the modules that register.
    """
    dispatcher, package = singledispatch(default), _package_of(default)

    @wraps(dispatcher)
    def call(subject: object, /, *args: Any, **options: Any) -> T:
        _import_game(package, cast(type, type(subject)))
        return dispatcher(subject, *args, **options)

    return cast("_SingleDispatchCallable[T]", call)


@cache
def _import_game(package: str, kind: type) -> None:
    for game in {*map(_package_of, kind.__mro__)}.intersection(GAMES):
        imported(f"{package}.{game}")


def _package_of(defined: Callable[..., object]) -> str:
    top, _, rest = defined.__module__.partition(".")
    return rest.partition(".")[0] if top == "battleforge" else ""
