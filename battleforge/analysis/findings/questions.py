"""What a report asks of a design of any game."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from battleforge.analysis.findings.findings import ANY, Question
from battleforge.analysis.parameters.counterparts import same_units
from battleforge.analysis.parameters.differences import ARROW, value_text
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import Figure
from battleforge.analysis.results.summary_text import (
    amount_text,
    estimate_text,
    metric_label,
    number_text,
)
from battleforge.analysis.statistics.claims import Region, above, beyond
from battleforge.analysis.statistics.intervals import Estimate
from battleforge.analysis.studies.sensitivity import SingleStep
from battleforge.core.model.targets import is_share
from battleforge.core.protocols import Design, main_team

NOTABLY_UNDECIDED = 0.05
PATCH = "patch "  # how those topics begin

Measure = Callable[[Sequence[Sample], float], Estimate]


def level_of(metric: str) -> Measure:
    return lambda samples, risk: samples[0].estimate(metric, risk)


def change_in(metric: str) -> Measure:
    return lambda samples, risk: samples[0].change_to(samples[1], metric, risk)


def possible_change(metric: str, samples: Sequence[Sample]) -> Region:
    before = samples[0].estimate(metric).value
    return (-before, 1 - before) if is_share(metric) else ANY


def moves(metric: str, found: Estimate, design: Design) -> str:
    return f"{'raises' if found.value > 0 else 'lowers'} the {metric_label(metric, design)}"


def change_question(
    topic: str, pair: Sequence[Design], n: int, metric: str, headline: str
) -> Question:
    def words(found: Estimate) -> str:
        return f"{headline}: it {moves(metric, found, pair[0])} by {amount_text(metric, *found)}."

    return _change_question(topic, pair, n, metric, words)


def _change_question(
    topic: str, pair: Sequence[Design], n: int, metric: str, words: Callable[[Estimate], str]
) -> Question:
    figure, possible = Figure(metric, is_change=True), partial(possible_change, metric)
    return Question(topic, pair, n, change_in(metric), beyond(0), words, figure, possible=possible)


def patch_questions(before: Sample, after: Sample) -> Iterator[Question]:
    """The win shares are one topic, since what one team gains the other mostly loses."""
    pair, first_share = [before.design, after.design], f"win_share.{main_team(after.design)}"
    kept = before.with_ids({old: new for old, new in same_units(*pair).items() if old == new})
    for metric in filter(kept.has, after.outcomes):
        was, now = (number_text(metric, each.estimate(metric).value) for each in (before, after))

        def words(found: Estimate, metric: str = metric, ends: str = f"{was} to {now}") -> str:
            effect = moves(metric, found, after.design)
            return f"The patch {effect}: from {ends}, by {amount_text(metric, *found)}."

        asked = _change_question(PATCH + metric.partition(".")[0], pair, len(after), metric, words)
        yield asked._replace(rank=metric == first_share)


def undecided_question(sample: Sample) -> Question:
    reasons = sample.matches["reason"]
    cause = "reach the round limit"
    if both_fall := (reasons == "mutual_defeat").mean():
        cause = f"have no winner, and in {number_text('undecided', both_fall)} both teams fall"
    if looping := (reasons == "trigger_limit").mean():
        cause = f"have no winner, and {number_text('undecided', looping)} end in a loop of triggers"

    def words(found: Estimate) -> str:
        return f"Matches go undecided: {estimate_text('undecided', *found)} {cause}."

    measure, regions = level_of("undecided"), above(NOTABLY_UNDECIDED)
    advice = "If waiting is their best play, give them a reason to fight, such as a goal to reach."
    asked = "undecided", [sample.design], len(sample), measure, regions, words
    return Question(*asked, advice=advice)


def step_questions(
    design: Design, steps: Iterable[SingleStep], n: int, metric: str
) -> Iterator[Question]:
    parameters = parameters_of(design)
    for parameter, _, tried in steps:
        if tried.design is not None:
            was, now = value_text(parameter.value), value_text(tried.changes[parameter.path])
            label = parameters.label(parameter.path)
            cause = f"The strongest single step is {label} {was} {ARROW} {now}"
            yield change_question("steps", [design, tried.design], n, metric, cause)
