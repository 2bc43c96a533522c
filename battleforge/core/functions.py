"""Checks on the functions that a designer hands in."""

import inspect

from battleforge.core.errors import UsageError
from battleforge.core.models import shown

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
