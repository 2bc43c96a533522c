"""What a game provides so that it can be simulated."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, singledispatch
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from battleforge.analysis.ledger import Ledger
from battleforge.core.arguments import require_function
from battleforge.core.dice import match_seed
from battleforge.core.errors import IllegalActionError, UsageError
from battleforge.core.models import shown
from battleforge.core.protocols import Bot, Bots, Design, Match
from battleforge.core.words import suggestion

DEFAULT_BOT = "greedy"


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


class Effort(NamedTuple):
    """Rough costs on one core, for sizing work. They are fixed, so that no clock sways a result."""

    seconds_per_action: float
    usual_actions: float

    @property
    def seconds(self) -> float:
        return self.seconds_per_action * self.usual_actions


class Engine(Protocol):
    """Plays the matches of one run, in any order, and keeps their rows."""

    @property
    def is_compiled(self) -> bool:
        """Whether `play` releases the GIL, so that threads help."""

    @property
    def levels(self) -> Sequence[str]:
        """The game's built-in bots, weakest first."""

    @property
    def effort(self) -> Effort: ...
    @property
    def ledger(self) -> Ledger: ...
    @property
    def bot_names(self) -> Mapping[str, str]: ...
    def load(self) -> None: ...
    def play(self, matches: range, stop: NDArray[Any]) -> None: ...
    def matches(self) -> pd.DataFrame: ...
    def details(self) -> dict[str, pd.DataFrame]:
        """The game's own tables, by name. They are left out unless the run asks for them."""

    def outcomes(self, matches: pd.DataFrame) -> dict[str, pd.Series]: ...
    def replay(self, index: int) -> Match: ...


@singledispatch
def engine_for(design: object, run: Run) -> Engine:
    raise not_a_design("simulate", design)


def not_a_design(function: str, given: object) -> UsageError:
    usage = f'{function} takes a design, as in bf.{function}(bf.load("ford")), not {shown(given)}.'
    return UsageError(f"{usage} {getattr(given, 'HOW_TO_PLAY', '')}".strip())


def require_design(function: str, given: object) -> None:
    if not isinstance(given, Design):
        raise not_a_design(function, given)


def design_list(function: str, given: object) -> list[Any]:
    """One design, or a list of them, as a list."""
    designs = list(given) if isinstance(given, list | tuple) and given else [given]
    for design in designs:
        require_design(function, design)
    return designs


def bots_by_team(
    bots: Bots,
    teams: Collection[str],
    built_in: Collection[str],
    kind_of: Callable[[str], str] = str,
) -> dict[str, Bot]:
    """The teams that `bots` names, in the design's order. A single bot plays them all.

    `kind_of` takes any settings off a built-in bot's name.
    """
    given = dict(bots) if isinstance(bots, Mapping) else dict.fromkeys(teams, bots)
    for team, bot in given.items():
        if team not in teams:
            raise UsageError(
                f"bots: there is no team {team!r} for a bot to play. {suggestion(team, teams)}"
            )
        if not callable(bot) and not (isinstance(bot, str) and kind_of(bot) in built_in):
            raise UsageError(
                f"bots: there is no bot {shown(bot)}. {suggestion(bot, built_in)} "
                "A function (match, rng) -> action also works."
            )
        if callable(bot):
            require_function(f"bots: the bot for {team}", bot, "match", "rng")
    return {team: given[team] for team in teams if team in given}


def bot_name(bot: Bot, versions: Mapping[str, int], kind_of: Callable[[str], str] = str) -> str:
    if isinstance(bot, str):
        return f"{bot} v{versions[kind_of(bot)]}"
    return getattr(bot, "__name__", type(bot).__name__)


def bad_choice(name: str, team: str, when: str, error: IllegalActionError) -> IllegalActionError:
    return IllegalActionError(f"The bot {name}, playing {team} in {when}, chose badly. {error}")


def named(codes: NDArray[Any], names: Sequence[str]) -> "pd.Categorical[str]":
    """A column of names, from their positions. -1 is a missing one."""
    return pd.Categorical.from_codes(codes, dtype=_categories(*names))


@lru_cache(maxsize=64)  # most tweaks leave the names alone
def _categories(*names: str) -> Any:
    return pd.CategoricalDtype(pd.Index(names))


def require(function: str, given: object, kind: type, example: str) -> None:
    if not isinstance(given, kind):
        call = f"bf.studies.{function}({example})"
        raise UsageError(f"{function} cannot take {shown(given)}. Call it as in {call}.")
