"""A base for the immutable states of games that are simulated in plain Python."""

from typing import Self


class Immutable:
    """For a frozen dataclass without slots."""

    def _with(self, **changes: object) -> Self:
        """Like `dataclasses.replace`, which is several times slower and would dominate a run."""
        changed = object.__new__(type(self))
        object.__setattr__(changed, "__dict__", self.__dict__ | changes)
        return changed

    def _reseeded(self, seed: int) -> Self:
        """The same position with other luck to come, for whoever must not see the future."""
        return self._with(seed=seed)
