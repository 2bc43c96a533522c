"""Documents that can be played."""

from abc import abstractmethod
from functools import cached_property
from typing import Annotated, Any, ClassVar

from battleforge.core.dice import checked_seed
from battleforge.core.drawing.pictured import Pictured
from battleforge.core.errors import InvalidDesignError, UsageError, Violation
from battleforge.core.model.documents import Document
from battleforge.core.model.fields import Hint
from battleforge.core.model.file_model import Data, Name
from battleforge.core.model.targets import tweak_target
from battleforge.core.protocols import Match
from battleforge.core.supplied import supplied
from battleforge.core.text.words import suggestion


class Playable(Document, Pictured):
    """The base of every game's design."""

    # Saved matches name this. It changes only when a list of actions would play out differently.
    RULES_VERSION: ClassVar[int]

    name: Annotated[Name | None, Hint(help="Its title", unset="the id")] = None

    @property
    def title(self) -> str:
        return self.name or self.id

    @property
    @abstractmethod
    def team_ids(self) -> tuple[str, ...]: ...

    @property
    def starters(self) -> tuple[str, ...]:
        return self.team_ids

    @property
    def fixed_teams(self) -> tuple[str, ...]:
        return ()

    @property
    @abstractmethod
    def metrics(self) -> list[str]:
        """What a simulation measures, and so what a target may name."""

    @abstractmethod
    def start(self, first: str | None = None, seed: int = 0) -> Match: ...

    @supplied
    def _replay_figures(self, match: Any) -> list[int]:
        """Figures that a saved match must come to again, if its file cannot hold all the rules."""
        return []

    def validate(self) -> list[Violation]:  # type: ignore[override]  # pydantic's is deprecated
        """Every rule that this design breaks; empty if it is playable."""
        return list(self._violations)

    @cached_property
    def _violations(self) -> tuple[Violation, ...]:
        return tuple(self._find_violations())

    def warnings(self) -> list[Violation]:
        """What can never happen or be used. A design with warnings can still be played."""
        return list(self._warnings)

    @cached_property
    def _warnings(self) -> tuple[Violation, ...]:
        return tuple(self._find_warnings())


class Solitaire(Playable):
    """A design in one file. A person or a bot plays its first team, and the rules the other."""

    @property
    def starters(self) -> tuple[str, ...]:
        return self.team_ids[:1]

    def _assign(self, data: Data, steps: list[str], value: object) -> None:
        if steps[0] == "targets" and len(steps) > 1:
            tweak_target(data, steps[1:], value, self.metrics)
        else:
            super()._assign(data, steps, value)

    def _checked_start(self, first: str | None, seed: int) -> int:
        """The seed, once it is known that a match can start."""
        if self._violations:
            raise InvalidDesignError(self.title, self._violations)
        if first not in (None, *self.starters):
            raise UsageError(f"{first!r} cannot begin. {suggestion(first, self.starters)}")
        return checked_seed(seed)
