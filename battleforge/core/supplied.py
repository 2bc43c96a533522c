"""How a model's method reaches its rules, validation or picture, all of which import the model.

The model declares the method, and a module above supplies its body. A game's `__init__` imports
those modules, so no model exists without them.
"""

from collections.abc import Callable
from functools import singledispatch
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def supplied(method: F) -> F:
    """A method whose body is elsewhere: search for `@supplies` with its name."""
    return cast(F, singledispatch(method))


def supplies(method: Callable[..., object]) -> Callable[[F], F]:
    """Make a function the body of a `supplied` method, for the class of its first argument."""
    return cast(Callable[[F], F], cast(Any, method).register)
