"""One design played by each band of skill, since the players sway a result more than luck does."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self, TypeVar

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.engines.engine import Means
from battleforge.analysis.results.band_words import (
    CHOSEN,
    EXPERT,
    TRAINED,
    WEAKEST_FIRST,
    adjective,
)
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.running.scheduler import train_all
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.training.arena import is_for_one_player
from battleforge.analysis.training.bands import bands_of, with_players
from battleforge.analysis.training.trainer import (
    LEAST_EFFORT,
    MOST_REMEMBERED,
    ready,
    training_matches,
)
from battleforge.analysis.training.training import Training, basis_of
from battleforge.core.errors import UsageError
from battleforge.core.model.references import respelt
from battleforge.core.protocols import Bot, Design, built_in_name, has_player
from battleforge.core.text.words import counted, listed, shown

R = TypeVar("R", bound=StudyRunner)

FULL_MATCHES = 10_000  # with a smaller `n`, the effort of training and every budget shrink too
FEWEST_MATCHES = 20
SLOW = 10  # times as long as `greedy`
TRAINING_SECONDS = 60  # at most, where nobody asked for trained players
_SECOND_BANDS = (DEFAULT_BOT, TRAINED, "search", EXPERT)


class Budget(NamedTuple):
    """A band's matches, as a share of `n`."""

    quick: float
    slow: float
    seconds: float = math.inf  # at most, on one core, for the full `n`


@dataclass(frozen=True)
class Bands:
    """A design's players at each level of skill. It is trained for once, when that is needed."""

    runner: StudyRunner
    design: Design
    effort: float = 1

    @classmethod
    def of(cls, runner: StudyRunner, design: Design, n: float) -> Self:
        """For a study of `n` matches."""
        return cls(runner, design, max(LEAST_EFFORT, min(1, float(f"{n / FULL_MATCHES:.2g}"))))

    @classmethod
    def beside(cls, runner: StudyRunner, sample: Sample) -> Self:
        """To be asked about a run. A slow design gets less training, and is not refused."""
        affordable = runner.using(DEFAULT_BOT).affordable(sample, TRAINING_SECONDS)
        share = min(1, affordable / max(1, training_matches(sample.design, {"": TRAINED})))
        return cls.of(runner, sample.design, share * len(sample))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Weakest first."""
        return bands_of(self.runner, self.design)

    @cached_property
    def own(self) -> str:
        """The band of the runner's bots, or `CHOSEN` if they are of none."""
        first, *others = self._players or [DEFAULT_BOT]
        kind = built_in_name(first).partition(":")[0]
        return kind if kind in self.names and all(each == first for each in others) else CHOSEN

    @property
    def with_own(self) -> tuple[str, ...]:
        return (CHOSEN, *self.names) if self.own == CHOSEN else self.names

    @property
    def stronger(self) -> tuple[str, ...]:
        """Than the runner's bots. Those of no band count as `greedy`."""
        last = self.names.index(DEFAULT_BOT if self.own == CHOSEN else self.own)
        return self.names[last + 1 :] if has_player(self.design) else ()

    @cached_property
    def _players(self) -> list[Bot]:
        bots, teams = self.runner.bots, self.design.team_ids
        given = (
            respelt(dict(bots), teams) if isinstance(bots, Mapping) else dict.fromkeys(teams, bots)
        )
        return [
            given.get(team, DEFAULT_BOT) for team in teams if team not in self.design.fixed_teams
        ]

    @cached_property
    def training(self) -> Training:
        """That of the runner's bots, if they have one."""
        return self._trained(self.runner.means)

    def _trained(self, means: Means) -> Training:
        for bot in self._players:
            if isinstance(basis := basis_of(ready(bot, self.design, means)), Training):
                return basis
        training = ready(TRAINED, self.design, means, 0, float(self.effort))
        assert isinstance(training, Training)
        return training

    def bot_of(self, band: str) -> Bot:
        if band == self.own and self._players:
            return self._players[0]
        if band not in (TRAINED, EXPERT) or not has_player(self.design):
            return band
        return self.training if band == TRAINED else self.training.expert()

    def runner_of(self, band: str) -> StudyRunner:
        """Its players keep this design's habits in any other."""
        if band == self.own:
            return self.runner
        return with_players(self.runner, self.design, self.bot_of(band))

    def is_slow(self, band: str) -> bool:
        theirs, usual = (
            self.runner.using(b).engine(self.design).effort for b in (band, DEFAULT_BOT)
        )
        return theirs.seconds > SLOW * usual.seconds

    def matches(self, band: str, n: int, budget: Budget, like: Sample | None = None) -> int:
        """A round number, and never over `n`. The seconds count if there is a run to go by."""
        if band == CHOSEN:
            return n
        most = n * (budget.slow if self.is_slow(band) else budget.quick)
        if like is not None:
            seconds = budget.seconds * n / FULL_MATCHES
            most = min(most, self.runner.using(band).affordable(like, seconds))
        return n if most >= n else min(n, FEWEST_MATCHES * max(1, round(most / FEWEST_MATCHES)))

    def plan(self, n: int, budget: Budget, names: object) -> dict[str, int]:
        """The matches of each band that a designer lists, weakest first."""
        if isinstance(names, str) or not isinstance(names, Collection) or not len(names):
            example = ", ".join(f'"{band}"' for band in self.names[1:])
            raise UsageError(f"bands: list one or more, as in [{example}], not {shown(names)}.")
        called = {adjective(band): band for band in self._listable}
        for name in names:
            if not isinstance(name, str) or name not in (*self._listable, *called):
                raise UsageError(
                    f"bands: {self.design.title} has no band {shown(name)}. "
                    f"Its bands are {listed(self.names)}."
                )
        if self.own != DEFAULT_BOT:
            raise UsageError("bands says who plays, and so does bots. Leave one of them out.")
        chosen = {called.get(name, name) for name in names}
        return {band: self.matches(band, n, budget) for band in self._listable if band in chosen}

    @property
    def _listable(self) -> tuple[str, ...]:
        """Programs name `random` and `search` as the bands of games for one player."""
        if not is_for_one_player(self.design):
            return self.names
        known = {*self.names, *self.runner.using(DEFAULT_BOT).engine(self.design).levels}
        return tuple(band for band in WEAKEST_FIRST if band in known)

    def play(self, band: str, n: int) -> Sample:
        return self.runner_of(band).play([self.design], n, f"{self.design.id}, {band}")[0]

    def caution(self, bands: Collection[str]) -> str:
        """If any of these had less than the usual training."""
        if {TRAINED, EXPERT}.isdisjoint(bands) or not has_player(self.design):
            return ""
        return (
            f"Training had {100 * self.training.effort:.3g}% of its usual effort, to keep this "
            f"quick, so trained players{' and experts' * (EXPERT in self.names)} are weaker than "
            "they could be. A larger n gives them more."
        ) * (self.training.effort < 1)


def trained_for(runner: R, design: Design) -> R:
    """With the training for this design, so that variants keep its habits and need none."""
    if not has_player(design):
        return runner
    bots, means = runner.bots, runner.means
    if isinstance(bots, Mapping):
        return runner.using({team: ready(bot, design, means) for team, bot in bots.items()})
    return runner.using(ready(bots, design, means))


def train_ahead(every: Sequence[Bands]) -> None:
    """On an executor, it trains for these designs at once. The trainings are remembered."""
    learning = [each for each in every if has_player(each.design)][: MOST_REMEMBERED // 2]
    if learning:
        train_all(
            [each._trained for each in learning], learning[0].design, learning[0].runner.means
        )


def second_band(bands: Collection[str]) -> str:
    """The one that fills a column which has room for just one other bot."""
    return next(band for band in (*_SECOND_BANDS, *bands) if band in bands)


def require_sensible_bands(study: str, plans: Sequence[tuple[Bands, Mapping[str, int]]]) -> None:
    """Each plan has the matches of some of a design's bands."""
    seconds, matches = 0.0, sum(sum(plan.values()) for _, plan in plans)
    for bands, plan in plans:
        if bands.runner.allow_large:
            return
        efforts = (bands.runner.using(band).engine(bands.design).effort for band in plan)
        seconds += bands.effort * max(each.training_seconds for each in efforts)
        seconds += sum(
            bands.runner.using(band).playing_seconds([bands.design], n) for band, n in plan.items()
        )
    for bands, _ in plans[:1]:
        size = f"{study} would play {counted(matches, 'match', 'matches')}."
        bands.runner.require_brief(size, seconds, [])
