"""Where a study gets its matches: every design on the same seeds, and none played twice."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

from battleforge.analysis.arguments import one_or_many
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.engines.engine import Engine, Means, Run, engine_for
from battleforge.analysis.results.results import Results
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.summary_text import bots_text
from battleforge.analysis.running.executors import Workers, require_workers
from battleforge.analysis.running.progress import progress_bar
from battleforge.analysis.running.scheduler import play_all
from battleforge.analysis.running.simulation import checked_matches
from battleforge.analysis.running.workload import TRIAL_SEED, examples, seconds_for
from battleforge.core.dice import checked_seed
from battleforge.core.errors import TooLargeError
from battleforge.core.protocols import Bots, Design, built_in_name, unlabelled
from battleforge.core.text.words import counted, duration

T = TypeVar("T")
Work = tuple[Bots, Design | Sequence[Design], int]  # so many matches in all, of such designs

SENSIBLE_SECONDS = 30 * 60  # on one core
SET_UP_SECONDS = 0.01  # for each design
BEARABLE_OVERRUN = 4  # times a budget that a slow design may take, before it gets fewer matches
MAX_DESIGNS = 100_000
MAX_STUDY_MATCHES = 200_000_000  # they are all held in memory


@dataclass(frozen=True)
class StudyRunner:
    seed: int
    bots: Bots
    executor: Workers | None = None
    progress: bool = True
    allow_large: bool = False
    threads: int | None = None
    counts_uses: bool = False  # in every run, so that none is played again for them
    # Each sample is kept beside its bots, so that their `id` in its key stays their own.
    _played: dict[object, tuple[Sample, Bots]] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "seed", checked_seed(self.seed))
        require_workers(self.executor)

    def using(self, bots: Bots) -> Self:
        return replace(self, bots=bots)

    def afresh(self) -> Self:
        """Without the matches that have been played."""
        return replace(self, _played={})

    def for_a_worker(self) -> Self:
        """For part of a study whose size has been checked."""
        return replace(self.afresh(), executor=None, progress=False, allow_large=True, threads=1)

    @property
    def means(self) -> Means:
        return Means(self.executor, self.threads, self.progress)

    def engine(self, design: Design) -> Engine:
        """One that plays nothing. Making it refuses an invalid design or bot."""
        return engine_for(design, Run(1, 0, self.bots, details=False))

    def is_one_bot(self, design: Design) -> bool:
        """Whether the players have the same, so that a lead cannot be the bot's."""
        if not isinstance(self.bots, Mapping) or design.fixed_teams:
            return True
        one, other = (self.bots.get(team, DEFAULT_BOT) for team in design.team_ids)
        return one == other

    def require_sensible(
        self,
        study: str,
        like: Design | Sequence[Design],
        designs: int,
        n: int,
        besides: float = 0,
        trains: int = 0,
    ) -> None:
        """Refuse a study that would run for very long.

        It plays `n` matches of each of this many designs, which are `like` those given, and has
        `besides` seconds of other work. Bots that learn train for each, or for `trains` of them.
        """
        matches = designs * checked_matches(n)
        size = f"{study} would play {counted(matches, 'match', 'matches')}"
        size += f": {n:,} for each of {counted(designs, 'design')}." if designs > 1 else "."
        if designs > MAX_DESIGNS or matches > MAX_STUDY_MATCHES:
            raise TooLargeError(
                f"{size} The limits are {MAX_DESIGNS:,} designs and {MAX_STUDY_MATCHES:,} "
                "matches. Ask for less."
            )
        # `seconds_for` counts the training of one design.
        besides += designs * SET_UP_SECONDS
        besides += ((trains or designs) - 1) * self._training_seconds(_playable(like))
        self.require_brief(size, besides, [(self.bots, like, matches)])

    def require_sensible_runs(self, study: str, runs: Sequence[Work]) -> None:
        """The same, for a study whose runs differ in their bots."""
        matches = counted(sum(matches for *_, matches in runs), "match", "matches")
        self.require_brief(f"{study} would play {matches}.", 0, runs)

    def require_brief(self, size: str, seconds: float, runs: Sequence[Work]) -> None:
        if self.allow_large:
            return
        seconds += sum(self.using(bots).seconds_for(like, matches) for bots, like, matches in runs)
        if seconds > SENSIBLE_SECONDS:
            raise TooLargeError(
                f"{size} That is roughly {duration(seconds)} of work for one core. Lower n or ask "
                "for less. To go ahead anyway, pass allow_large=True (on the command line, "
                "--allow-large), perhaps with an executor=."
            )

    def seconds_for(self, like: Design | Sequence[Design], matches: int) -> float:
        """On one core, for this many matches in all. A draft has no pace, and counts for none."""
        if not (playable := _playable(like)):
            return 0
        return self.playing_seconds(playable, matches) + self._training_seconds(playable)

    def playing_seconds(self, designs: Sequence[Design], matches: int) -> float:
        """The same, without any training."""
        # A quick bot stands in for the others, so a designer's own is never called for this.
        stand_in = "random" if self.bots == "random" else DEFAULT_BOT
        trials = StudyRunner(TRIAL_SEED, stand_in, progress=False, _played=self._played)

        def lengths(design: Design, n: int) -> list[int]:
            return list(trials.play([design], n, "")[0].matches["actions"])

        efforts = {each: self.engine(each).effort for each in examples(designs)}
        return seconds_for(efforts, matches, lambda each: trials.engine(each).effort, lengths)

    def _training_seconds(self, playable: Sequence[Design]) -> float:
        return self.engine(playable[0]).effort.training_seconds if playable else 0

    def affordable(self, sample: Sample, seconds: float) -> float:
        """How many matches of a sample's length these bots play in about that time, on one core."""
        effort = self.engine(sample.design).effort
        pace = effort.seconds_per_action * max(1, effort.slowness / BEARABLE_OVERRUN)
        return float(seconds / (pace * max(1, sample.matches["actions"].mean())))

    def play(
        self, designs: Sequence[Design], n: int, doing: str, usage: bool = False
    ) -> list[Sample]:
        """The first `n` matches of each design, all of one game. A shorter run is carried on."""
        n, keys = checked_matches(n), [*map(self._key, designs)]
        by_start = defaultdict[int, dict[object, Design]](dict)
        for key, design in zip(keys, designs, strict=True):
            sample, _ = self._played.get(key, (None, None))
            if sample is not None and usage and sample.usage is None:
                sample, _ = None, self._played.pop(key)
            if (start := 0 if sample is None else len(sample)) < n:
                by_start[start].setdefault(key, design)
        for start, new in by_start.items():
            run = Run(n - start, self.seed, self.bots, False, start, usage or self.counts_uses)
            played = play_all(
                [*new.values()], run, self.executor, doing * self.progress, Sample.of, self.threads
            )
            for key, sample in zip(new, played, strict=True):
                whole = self._played[key][0].followed_by(sample) if start else sample
                self._played[key] = whole, self.bots
        samples = (self._played[k][0].seen_by(d) for k, d in zip(keys, designs, strict=True))
        return [each.only(each.matches.index[:n]) if len(each) > n else each for each in samples]

    def tracked(self, items: Sequence[T], doing: str, unit: str) -> Iterator[T]:
        """The items, with a progress bar if the work on them is slow."""
        with progress_bar(len(items), doing if self.progress else "", unit) as bar:
            for item in items:
                yield item
                bar.update()

    def remember(self, results: Results) -> Sample:
        """Take over a run with this seed and these bots."""
        sample = results._sample()
        self._played[self._key(sample.design)] = sample, self.bots
        return sample

    def method(self, sample: Sample, each: str = "") -> str:
        """The line that names a study's bots."""
        matches = counted(len(sample), "match", "matches") + (each and f" {each}")
        return f"{matches}, seed {self.seed}, {bots_text(sample.bots)}."

    def seed_and_bots(self, design: Design) -> str:
        return f"seed {self.seed}, {bots_text(self.engine(design).bot_names)}."

    def count(self, design: Design) -> int:
        """How many of a design's matches have been played."""
        sample, _ = self._played.get(self._key(design), ((), None))
        return len(sample)

    def _key(self, design: Design) -> object:
        """A baseline saved under another name still plays as the variant that undoes its patch."""
        by_team = self.bots.items() if isinstance(self.bots, Mapping) else [(None, self.bots)]
        bots = tuple((team, bot if built_in_name(bot) else id(bot)) for team, bot in by_team)
        return unlabelled(design), self.seed, bots


def _playable(like: Design | Sequence[Design]) -> list[Design]:
    return [each for each in examples(one_or_many(like)) if not each.validate()]
