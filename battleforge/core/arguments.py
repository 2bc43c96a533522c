"""Checks on the arguments that a designer hands in."""

import inspect
from numbers import Integral

from battleforge.core.errors import UsageError
from battleforge.core.text.words import shown

_COUNTS = ("one argument", "two arguments", "three arguments")


def require_function(what: str, function: object, *parameters: str) -> None:
    wanted = f"{_COUNTS[len(parameters) - 1]}, ({', '.join(parameters)})"
    if not callable(function):
        raise UsageError(f"{what} must be a function of {wanted}, not {shown(function)}.")
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError:
        raise UsageError(f"{what} must take {wanted}.") from None
    except ValueError:  # a compiled function may not say
        pass


def whole_number(name: str, value: object, lowest: int, highest: int) -> int:
    """An argument as a plain int, or an error that says what it may be."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise UsageError(f"{name} must be a whole number, not {value!r}.")
    if not lowest <= int(value) <= highest:
        raise UsageError(f"{name} must be from {lowest:,} to {highest:,}, not {int(value):,}.")
    return int(value)


def checked_text(name: str, text: object) -> str:
    if not isinstance(text, str):
        raise UsageError(f'{name} must be text in quotes, as in {name}="...", not {shown(text)}.')
    return text.encode(errors="replace").decode().strip()
