"""`tune`: the smallest change that meets a design's targets, confirmed on fresh seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from battleforge.analysis.arguments import require_design
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.parameters.differences import differences
from battleforge.analysis.parameters.search_space import SearchSpace
from battleforge.analysis.parameters.variants import variant
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import (
    Figure,
    StudyTable,
    TextDisplay,
    cells,
    estimate_in,
)
from battleforge.analysis.results.summary_text import (
    bot_text,
    bots_text,
    estimate_text,
    metric_label,
    shared_names,
)
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.progress import progress_bar
from battleforge.analysis.running.simulation import DEFAULT_MATCHES, checked_matches
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.intervals import Estimate
from battleforge.analysis.studies.checks import Check, judged, opposed, target_texts, worst
from battleforge.analysis.studies.second_bot import matches_within, second_runner
from battleforge.analysis.studies.starters import DECISIVE_START_WARNING, decisive_start_note
from battleforge.analysis.studies.tuning_search import CLOSER_LOOK, FRESH_SEEDS, Search, Trial
from battleforge.core.arguments import whole_number
from battleforge.core.dice import MASK_64
from battleforge.core.errors import UsageError
from battleforge.core.model.targets import Verdict
from battleforge.core.protocols import Bots, Design, has_player, level_player, require_valid
from battleforge.core.text.words import counted, listed

EVEN = (0.45, 0.55)
CONFIRMING = 5  # times the search's matches
MAX_TRIALS = 10_000
SECOND_BOT_SECONDS = 10


@dataclass(frozen=True, repr=False, eq=False)
class Tuning(TextDisplay):
    """What `tune` found."""

    design: Any  # with the changes made
    changes: dict[str, float]  # as `tweak` takes them
    verdict: Verdict  # of `check`
    check: Check  # on seeds that the search never used
    second_check: Check  # the same, with another bot
    bots_agree: bool  # false if they clearly differ on whether, or which way, a target is missed
    trials: pd.DataFrame  # every variant that the search tried
    _words: tuple[str, str]  # the headline, and the second bot's opinion

    def _shown(self) -> list[str | pd.DataFrame]:
        headline, second = self._words
        caption, _, *notes = self.check._shown()
        return [
            headline,
            f"Checked on fresh seeds. {caption}",
            target_texts(self.check),
            *notes,
            second,
        ]


def tune(
    design: Design,
    knobs: Mapping[str, Sequence[float]],
    n: int = DEFAULT_MATCHES,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    trials: int = 60,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> Tuning:
    """Search for the smallest change to some numbers that meets a design's targets.

    `knobs` gives each path its lowest and highest value, or a `range`. With no targets, it aims
    for a win share of 45% to 55% for each team, but a level needs its own. It plays up to `trials`
    variants, `n` matches each, and then one candidate, once, on fresh seeds. The result has that
    `.design`, its `.changes` and the `.verdict`: "met", "missed" or "unclear". If nothing meets the
    targets, it is the nearest.
    """
    require_design("tune", design)
    require_valid(design)
    if (player := level_player(design)) and not design.targets:
        raise UsageError(
            f"{design.title} is a level, so an even match is not the aim. Say how hard it should "
            f'be, as in design.tweak({{"targets.win_share.{player}": [0.6, 0.9]}}).'
        )
    runner = StudyRunner(seed, bots, executor, progress, allow_large)
    space = SearchSpace(design, knobs)
    budget = min(space.count, whole_number("trials", trials, 1, MAX_TRIALS))
    ends = (variant(design, space.changes(point)).design for point in space.ends())
    like = [design, *filter(None, ends)]  # a number such as health changes the pace
    runs = budget + CLOSER_LOOK + CONFIRMING
    runner.require_sensible("This tuning", like, runs, checked_matches(n))
    targets = design.targets or {f"win_share.{team}": EVEN for team in design.team_ids}
    with progress_bar(budget, "Tuning" if progress else "", "variants") as bar:
        search = Search(design, space, targets, runner, n, budget, bar.update)
        search.run()
    best = search.best
    if best.variant.design is None:
        raise UsageError(
            f"knobs: no variant that was tried can be played. {best.variant.problem} "
            "Choose ranges that hold the design's present values."
        )
    fresh = replace(runner, seed=(runner.seed + FRESH_SEEDS) & MASK_64)
    (sample,) = fresh.play([best.variant.design], CONFIRMING * n, "Confirming")
    check, other = judged(sample, fresh, targets), second_runner(fresh, sample)
    matches = matches_within(other, sample, SECOND_BOT_SECONDS * n / DEFAULT_MATCHES, n)
    (second,) = other.play([sample.design], matches, "Asking a second bot")
    second_check, verdict = judged(second, other, targets), worst(check["verdict"])
    differing = opposed(check, second_check)
    words = _headline(search, sample, verdict), _second_opinion(second, second_check, differing)
    table = _trial_table(search)
    changes = dict(best.variant.changes)
    return Tuning(sample.design, changes, verdict, check, second_check, not differing, table, words)


def _headline(search: Search, sample: Sample, verdict: Verdict) -> str:
    made = [each for each in differences(search.design, sample.design) if not each.follows]
    change = "; ".join(each.text for each in made) or "no change"
    tried = counted(search.played, "variant")
    if verdict == "met":
        warning = DECISIVE_START_WARNING * bool(decisive_start_note(sample))
        return f"Targets met.{warning} The smallest change found among {tried}: {change}."
    if search.best.verdict == "met":
        return f"Targets {verdict} on fresh seeds, though they were met in the search: {change}."
    advice = "Try wider ranges, or knobs that bf.studies.sensitivity ranks high."
    if verdict == "unclear":
        advice = "It is too close to call in so few matches: a larger n would tell."
    return f"Targets {verdict}. Of {tried}, none met them. The nearest: {change}. {advice}"


def _second_opinion(sample: Sample, check: Check, differing: list[str]) -> str:
    if not has_player(sample.design):
        return "Both teams play by their behaviour, so there is no second bot to ask."
    figures = listed(
        f"{metric_label(metric, sample.design)} {estimate_text(metric, *sample.estimate(metric))}"
        for metric in differing or map(str, check.index)
    )
    agreement = "The bots disagree" if differing else "A second bot does not contradict this"
    matches = counted(len(sample), "match", "matches")
    return f"{agreement}. In {matches} with {bot_text(sample.bots, sample.design)}: {figures}."


def _trial_table(search: Search) -> StudyTable:
    runner, targets, best = search.runner, search.targets, search.best

    def row(trial: Trial) -> dict[str, Any]:
        found = {each["metric"]: estimate_in(each, "value") for each in trial.rows}
        return {
            **search.space.by_path(trial.point),
            "size": trial.size,
            **{k: v for m in targets for k, v in cells(m, found.get(m, Estimate())).items()},
            "matches": trial.matches,
            "verdict": trial.verdict,
            "chosen": trial is best,
            "problem": trial.variant.problem,
        }

    (sample,) = runner.play([best.variant.design], best.matches, "")
    method = f"Seed {runner.seed}, {bots_text(sample.bots)}."
    rows, figures = map(row, search.trials.values()), {each: Figure(each) for each in targets}
    caption = f"{search.design.title}: the search. {method}"
    units = shared_names([search.design])
    return StudyTable.of(rows, caption, figures, targets=dict(targets), method=method, units=units)
