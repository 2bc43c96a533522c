"""What a game provides so that it can be simulated."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from battleforge.analysis.arguments import not_a_design
from battleforge.analysis.engines.recording import Recording
from battleforge.analysis.engines.survivors import Survivors
from battleforge.core.dice import match_seed
from battleforge.core.dispatch import by_game
from battleforge.core.protocols import Bots, Match


@dataclass(frozen=True)
class Run:
    """What to simulate."""

    n: int
    seed: int
    bots: Bots
    details: bool
    start: int = 0  # the number of its first match, where it is a piece of a longer run
    usage: bool = False  # whether to count how often each unit and ability is used

    def seeds(self) -> NDArray[np.uint64]:
        return match_seed(self.seed, np.arange(self.start, self.start + self.n, dtype=np.uint64))


class Means(NamedTuple):
    """What any training may use that a run needs first."""

    executor: Any = None
    threads: int | None = None
    progress: bool = False
    stop: NDArray[Any] | None = None  # for a background thread: `stop[0]` abandons it
    is_whole: bool = False  # whether one of the executor's workers does it all


class Effort(NamedTuple):
    """Rough costs on one core, for sizing work. They are fixed, so that no clock sways a result."""

    seconds_per_action: float  # in a small design
    usual_actions: float
    slowness: float = 1  # how many times that an action takes in this design
    training_seconds: float = 0  # before the first match

    @property
    def seconds(self) -> float:
        return self.seconds_for(self.usual_actions)

    def seconds_for(self, actions: float) -> float:
        return self.seconds_per_action * self.slowness * actions


class Engine(Protocol):
    """Plays the matches of one run, in any order, and keeps their rows."""

    @property
    def is_compiled(self) -> bool:
        """Whether `play` releases the GIL, so that threads help."""

    @property
    def levels(self) -> Sequence[str]:
        """The game's built-in bots for a skill ladder, weakest first."""

    @property
    def bands(self) -> Sequence[str]:
        """And those that stand for people."""

    @property
    def effort(self) -> Effort: ...
    @property
    def recording(self) -> Recording: ...
    @property
    def survivors(self) -> Survivors: ...
    @property
    def bot_names(self) -> Mapping[str, str]: ...
    def load(self) -> None: ...
    def train(self, means: Means) -> Bots:
        """Do any training that its bots need, and return them as a worker should get them."""

    def play(self, matches: range, stop: NDArray[Any]) -> None: ...
    def matches(self) -> pd.DataFrame: ...
    def details(self) -> dict[str, pd.DataFrame]:
        """The game's own tables, by name. They are left out unless the run asks for them."""

    def outcomes(self, matches: pd.DataFrame) -> dict[str, pd.Series]: ...
    def replay(self, index: int) -> Match: ...


@by_game
def engine_for(design: object, run: Run) -> Engine:
    raise not_a_design("simulate", design)


def named(codes: NDArray[Any], names: Sequence[str]) -> "pd.Categorical[str]":
    """A column of names, from their positions. -1 is a missing one."""
    return pd.Categorical.from_codes(codes, dtype=_categories(*names))


@lru_cache(maxsize=64)  # most tweaks leave the names alone
def _categories(*names: str) -> Any:
    return pd.CategoricalDtype(pd.Index(names))
