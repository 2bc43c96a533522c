"""A design with changes that a study tries, and which may leave it unplayable."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from battleforge.analysis.parameters.parameters import Parameter
from battleforge.core.errors import FileFormatError, TweakPathError, headline
from battleforge.core.protocols import Design


class Variant(NamedTuple):
    changes: Mapping[str, Any]
    design: Any  # None if there is a problem
    problem: str = ""


def variant(design: Design, changes: Mapping[str, Any]) -> Variant:
    """A misspelt path is still an error, since no value could mend it."""
    try:
        tweaked = design.tweak(changes)
    except TweakPathError:
        raise
    except FileFormatError as error:
        return Variant(changes, None, str(error).removeprefix(f"{design.id}, as tweaked: "))
    if violations := tweaked.validate():
        return Variant(changes, None, " ".join(map(headline, violations)))
    return Variant(changes, tweaked)


def moved_variant(design: Design, moves: Mapping[Parameter, float]) -> Variant:
    changes = {parameter.path: value for parameter, value in moves.items()}
    for parameter, value in moves.items():
        if value < parameter.least:
            problem = (
                f"{parameter.path} would be {value}, but none like it is below {parameter.least}."
            )
            return Variant(changes, None, problem)
    return variant(design, changes)
