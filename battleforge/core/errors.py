"""The errors that BattleForge raises, and the violations that a draft may hold."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from battleforge.core.frozen import FrozenDict


def bulleted(items: Iterable[object]) -> str:
    """Each on a line of its own, to follow a colon."""
    return "".join(f"\n  - {item}" for item in items)


@dataclass(frozen=True)
class Violation:
    """One broken rule of a design: its name, a sentence, and the values concerned."""

    rule: str
    message: str
    values: Mapping[str, Any] = field(default_factory=FrozenDict)

    def __str__(self) -> str:
        return f"{self.message} [{self.rule}]"


def violation(rule: str, message: str, **values: object) -> Violation:
    return Violation(rule, message, FrozenDict(values))


def headline(found: Violation) -> str:
    """Its message without the lines that point into a formula, for a place that has one line."""
    return found.message.partition("\n")[0]


class BattleForgeError(Exception):
    """The base of every error that BattleForge raises on purpose."""


class FileFormatError(BattleForgeError):
    """A file, or a tweak to its keys, does not have the format's shape."""


class UnknownCatalogError(BattleForgeError):
    """A design names a catalog that cannot be found."""


class IllegalActionError(BattleForgeError):
    """The rules refuse an action."""


class UsageError(BattleForgeError, ValueError):
    """A function was given an argument that it cannot work with."""


class TweakPathError(FileFormatError):
    """A tweak's path leads nowhere, whatever its value."""


class NewerFormatError(FileFormatError):
    """A later release saved the file."""


class TooLargeError(BattleForgeError):
    """An exact answer or a study would take too much time or memory."""


class WorkerError(BattleForgeError):
    """An executor could not play the matches that it was given."""


class SaveError(BattleForgeError, OSError):
    """A file could not be written. Whatever was there is unchanged."""


class InvalidDesignError(BattleForgeError):
    """A design breaks its game's rules, so it cannot be played."""

    def __init__(self, design: str, violations: Iterable[Violation], advice: str = "") -> None:
        self.design = design
        self.violations = list(violations)
        self._advice = advice
        super().__init__(design, self.violations)

    def __str__(self) -> str:
        problems = bulleted(self.violations)
        advice = self._advice and f"\n{self._advice}"
        return f"{self.design} cannot be played until this is fixed:{problems}{advice}"
