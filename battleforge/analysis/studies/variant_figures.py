"""The figures of many variants, without keeping their designs or their matches.

With an executor, workers also make the variants and sum them up. One machine could not do that for
more than a few workers.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from battleforge.analysis.parameters.variants import variant
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.running.executors import RemoteExecutor
from battleforge.analysis.running.run_lengths import Job, RunLengths
from battleforge.analysis.running.scheduler import TRAINING_PIECES, on_workers
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.intervals import Estimate
from battleforge.analysis.studies.checks import target_rows, worst
from battleforge.analysis.studies.starters import decisive_start_note
from battleforge.core.frozen import FrozenDict
from battleforge.core.protocols import Design

Changes = Mapping[str, Any]
Estimates = Mapping[str, Estimate]

BATCH_SECONDS = 10.0  # by the engine's estimate. A longer variant is cut into pieces instead
BATCHES_PER_WORKER = 8  # at least, so that the workers finish together


class Figures(NamedTuple):
    problem: str = ""  # why it cannot be played
    matches: int = 0
    bots: Mapping[str, str] = FrozenDict()
    metrics: Estimates = FrozenDict()
    survival: Estimates = FrozenDict()
    by_first: Mapping[str, Estimates] = FrozenDict()  # the win shares, by starter
    verdict: str = ""  # on its targets
    is_decisive: bool = False  # whether who begins all but settles a match
    length: Mapping[str, Any] = FrozenDict()  # the cells of `RunLengths`


def played_here(
    designs: Sequence[Design],
    runners: Sequence[StudyRunner],
    grid: Sequence[Changes],
    lengths: RunLengths,
    is_sized: bool = True,
) -> list[Figures]:
    """Each design, with its own runner, at each point of the grid."""
    points = runners[0].tracked(grid, "Preparing", "variants")
    by_design = [*zip(*([variant(d, point) for d in designs] for point in points), strict=True)]
    jobs = [
        Job(runner, (each.design,))
        for runner, own in zip(runners, by_design, strict=True)
        for each in own
        if each.design is not None
    ]
    if jobs and not is_sized:  # their pace is known only now
        playable = [job.designs[0] for job in jobs]
        runners[0].require_sensible("This sweep", playable, len(playable), lengths.first)
    samples = (sample for (sample,) in lengths.play(jobs, "This sweep", "Sweeping"))
    return [
        Figures(each.problem, length=lengths.cells([]))
        if each.design is None
        else _figures(next(samples), lengths)
        for own in by_design
        for each in own
    ]


def played_by_workers(
    designs: Sequence[Design],
    runners: Sequence[StudyRunner],
    grid: Sequence[Changes],
    lengths: RunLengths,
    like: Design,
) -> list[Figures] | None:
    """The same, or None if these variants are better cut into pieces."""
    runner, count = runners[0], len(designs) * len(grid)
    # With a precision, the size is checked again once every variant has played its pilot.
    if runner.executor is None or not (lengths.precision is None or runner.allow_large):
        return None
    remote, effort = RemoteExecutor(runner.executor), runner.engine(like).effort
    playing = lengths.most * effort.seconds
    pieces = TRAINING_PIECES if effort.training_seconds else remote.width
    if playing > BATCH_SECONDS + effort.training_seconds or not remote.is_quicker_whole(
        count, pieces
    ):
        return None
    most = BATCH_SECONDS / (playing + effort.training_seconds)
    size = max(1, int(min(most, count / (BATCHES_PER_WORKER * remote.width))))
    tasks = [
        partial(remote.call, _batch, design, (own, grid[at : at + size], lengths))
        for design, own in zip(designs, map(StudyRunner.for_a_worker, runners), strict=True)
        for at in range(0, len(grid), size)
    ]
    size_in_all = (
        (count * lengths.most, "matches") if lengths.precision is None else (count, "variants")
    )
    batches = on_workers(tasks, like, remote, "Sweeping" * runner.progress, *size_in_all)
    return [each for batch in batches for each in batch]


def _batch(
    design: Design, work: tuple[StudyRunner, Sequence[Changes], RunLengths]
) -> list[Figures]:
    runner, grid, lengths = work
    return played_here([design], [runner.afresh()], grid, lengths)


def _figures(sample: Sample, lengths: RunLengths) -> Figures:
    shares = [metric for metric in sample.outcomes if metric.startswith("win_share.")]
    return Figures(
        matches=len(sample),
        bots=dict(sample.bots),
        metrics={metric: sample.estimate(metric) for metric in sample.design.metrics},
        survival={metric: sample.estimate(metric) for metric in sample.survivors.metrics},
        by_first={
            team: {metric: part.estimate(metric) for metric in shares}
            for team, part in sample.by_first().items()
        },
        verdict=worst(row["verdict"] for row in target_rows(sample))
        if sample.design.targets
        else "",
        is_decisive=bool(decisive_start_note(sample)),
        length=lengths.cells([sample]),
    )
