"""`tune`: the smallest change that meets the targets, confirmed on fresh seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.parameters.differences import differences
from battleforge.analysis.parameters.search_space import SearchSpace
from battleforge.analysis.parameters.suites import Suite
from battleforge.analysis.results.band_words import CHOSEN, EXPERT, TRAINED, verdicts_text
from battleforge.analysis.results.study_table import TextDisplay
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.progress import progress_bar
from battleforge.analysis.running.simulation import DEFAULT_MATCHES, checked_matches
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.studies.band_runs import Bands
from battleforge.analysis.studies.check_study import HELD
from battleforge.analysis.studies.checks import Check
from battleforge.analysis.studies.patch_notes import lines_of_changes
from battleforge.analysis.studies.starters import decisive_start_warning
from battleforge.analysis.training.retraining import (
    TRAINING_LUCK,
    retraining_from,
    training_note,
    with_retraining,
)
from battleforge.analysis.tuning.confirmation import Confirmation, confirmed
from battleforge.analysis.tuning.search import CLOSER_LOOK, FRESH_SEEDS, Players, Search
from battleforge.core.arguments import whole_number
from battleforge.core.dice import MASK_64
from battleforge.core.errors import UsageError
from battleforge.core.model.targets import Verdict
from battleforge.core.protocols import Bots, Design, level_player, require_valid
from battleforge.core.text.words import counted, listed

EVEN = (0.45, 0.55)
CONFIRMING = 5  # times the search's matches
MAX_TRIALS = 10_000
PASSING = 0.25  # a guess, for sizing: the share of variants that go on to the next band


@dataclass(frozen=True, repr=False, eq=False)
class Tuning(TextDisplay):
    """What `tune` found."""

    design: Any  # with the changes made; a list, if one was given
    changes: dict[str, float]  # as `tweak` takes them
    verdict: Verdict  # of `check`
    check: Check  # on seeds that the search never used
    second_check: Check  # the same, for the strongest other band that played
    bots_agree: bool  # false if bands clearly differ on whether, or which way, a target is missed
    trials: pd.DataFrame  # every variant that the search tried
    _headline: str
    _notes: tuple[str, ...]

    def _shown(self) -> list[str | pd.DataFrame]:
        caption, *rest = self.check._shown()
        return [self._headline, f"Checked on fresh seeds. {caption}", *rest, *self._notes]


def tune(
    design: Design | Sequence[Design],
    knobs: Mapping[str, Sequence[float]],
    n: int = DEFAULT_MATCHES,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    trials: int = 60,
    bands: Sequence[str] | None = None,
    retrain: bool = False,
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

    With a list of scenarios that share a catalog, or of fights and runs that share an encounter,
    one change must meet the targets of each.
    `bands=["greedy", "trained", "expert"]` holds them for all those players, in place of `bots`:
    a variant meets a slower band only once it has passed the quicker ones. `retrain` is as for
    `compare`, and bands that learn always do it.
    """
    suite, n = Suite.of("tune", design), checked_matches(n)
    targets = [*map(_targets, suite.designs)]
    runner = StudyRunner(seed, bots, executor, progress, allow_large)
    runner = with_retraining(runner, retrain if bands is None else False)
    space = SearchSpace(suite, knobs)
    budget = min(space.count, whole_number("trials", trials, 1, MAX_TRIALS))
    stages = (
        _stages(suite, runner, n, retrain) if bands is None else _bands(suite, runner, n, bands)
    )
    _require_sensible(suite, space, stages, runner, budget)
    with progress_bar(budget, "Tuning" if progress else "", "variants") as bar:
        search = Search(suite, space, targets, stages, runner.seed, budget, bar.update)
        search.run()
    changes, tuned, problem = search.best.variant
    if tuned is None:
        raise UsageError(
            f"knobs: no variant that was tried can be played. {problem} "
            "Choose ranges that hold the design's present values."
        )
    fresh = replace(runner, seed=(runner.seed + FRESH_SEEDS) & MASK_64)
    found = confirmed(tuned, targets, fresh, CONFIRMING * n, bands)
    notes = found.difference, _training_note(runner, stages, retrain)
    return Tuning(
        [*tuned.designs] if suite.is_list else tuned.designs[0],
        dict(changes),
        found.verdict,
        found.check,
        found.second_check,
        found.bots_agree,
        search.table(),
        _headline(search, found, bands is not None),
        (*filter(None, notes),),
    )


def _targets(design: Design) -> Mapping[str, Sequence[float]]:
    require_valid(design)
    if (player := level_player(design)) and not design.targets:
        raise UsageError(
            f"{design.title} is a level, so an even match is not the aim. Say how hard it should "
            f'be, as in design.tweak({{"targets.win_share.{player}": [0.6, 0.9]}}).'
        )
    return design.targets or {f"win_share.{team}": EVEN for team in design.team_ids}


def _stages(suite: Suite, runner: StudyRunner, n: int, retrain: bool) -> list[list[Players]]:
    def players(design: Design) -> StudyRunner:
        return retraining_from(runner, design, len(suite.designs) > 1) if retrain else runner

    return [[Players("", n, partial(players, design)) for design in suite.designs]]


def _bands(suite: Suite, runner: StudyRunner, n: int, names: object) -> list[list[Players]]:
    """A stage for each band. Training has the effort that the final check will give it."""

    def players(bands: Bands, band: str) -> StudyRunner:
        return retraining_from(bands.runner_of(band), bands.design, is_one_of_many=False)

    every = (Bands.of(runner, design, CONFIRMING * n) for design in suite.designs)
    by_design = [
        [
            Players(band, matches, partial(players, bands, band))
            for band, matches in bands.plan(n, HELD, names).items()
        ]
        for bands in every
    ]
    return [[*stage] for stage in zip(*by_design, strict=True)]


def _require_sensible(
    suite: Suite, space: SearchSpace, stages: list[list[Players]], runner: StudyRunner, budget: int
) -> None:
    ends = (suite.variant(space.changes(point)).design for point in space.ends())
    # A number such as health changes the pace.
    like = [design for each in (suite, *filter(None, ends)) for design in each.designs]
    (first, *_), *later = stages
    extra, count = CLOSER_LOOK + CONFIRMING, len(suite.designs)
    besides = 0.0
    for done, ((band, n, _), *_) in enumerate(later, 1):
        variants = max(1, budget * PASSING**done)
        besides += count * variants * runner.using(band).seconds_for(like, n)
        besides += count * runner.using(band).seconds_for(like, extra * n)
    study = "This tuning" + ", before its slower bands," * bool(later)
    screening = runner.using(first.band) if first.band else runner
    screening.require_sensible(study, like, count * (budget + extra), first.n, besides)


def _headline(search: Search, found: Confirmation, has_bands: bool) -> str:
    suite, tuned = search.suite, search.best.variant.design
    made = [
        {"design": title, **each._asdict()}
        for title, was, now in zip(suite.titles, suite.designs, tuned.designs, strict=True)
        for each in differences(was, now)
    ]
    change = "; ".join(lines_of_changes(pd.DataFrame(made), len(suite.designs)) if made else ())
    change, tried = change or "no change", counted(search.played, "variant")
    is_contradicted = found.verdict == "met" and "missed" in found.by_band.values()
    outcome = verdicts_text(found.by_band) if has_bands or is_contradicted else found.verdict
    unmet = listed(f"{verdict} in {title}" for title, verdict in found.unmet.items())
    where = f" They are {unmet}." * bool(suite.is_list and unmet)
    if found.verdict == "met":
        scope = f" in every {suite.noun}" * (len(suite.designs) > 1 and not is_contradicted)
        warning = decisive_start_warning(found.decisive * suite.is_list) * bool(found.decisive)
        names = ", ".join(f'"{band}"' for band in found.by_band if band != CHOSEN)
        advice = f" To hold the targets for them all, tune with bands=[{names}]." * is_contradicted
        return (
            f"Targets {outcome}{scope}.{where}{warning} "
            f"The smallest change found among {tried}: {change}.{advice}"
        )
    if search.best.verdict == "met":
        if has_bands:
            return (
                f"Targets {outcome}.{where} That is on fresh seeds, though all were met in the "
                f"search: {change}."
            )
        return (
            f"Targets {outcome} on fresh seeds, though they were met in the search: {change}."
            + where
        )
    advice = "Try wider ranges, or knobs that bf.studies.sensitivity ranks high."
    if found.verdict == "unclear":
        advice = "It is too close to call in so few matches: a larger n would tell."
    none = "none met them" + " all" * (has_bands or suite.is_list)
    return f"Targets {outcome}.{where} Of {tried}, {none}. The nearest: {change}. {advice}"


def _training_note(runner: StudyRunner, stages: list[list[Players]], retrain: bool) -> str:
    """A name in `bots` or `bands` is trained from scratch for the check, as `check` would do."""
    learns = any(stage[0].band in (TRAINED, EXPERT) for stage in stages)
    if learns or (retrain and training_note(runner.bots) == training_note(TRAINED)):
        return (
            "The search retrained the bots for each variant, from the original's styles, and the "
            f"check trained them from scratch. {TRAINING_LUCK}"
        )
    return training_note(runner.bots)
