"""`check`: designs against their own targets, for the players asked for and stronger ones."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from battleforge.analysis.arguments import design_list
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.results.band_words import players_text, uncapitalised, verdicts_text
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.summary_text import (
    distinct_titles,
    shared_names,
)
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.simulation import checked_matches
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.studies.band_runs import (
    FULL_MATCHES,
    Bands,
    Budget,
    require_sensible_bands,
    train_ahead,
)
from battleforge.analysis.studies.checks import (
    BAND_COLUMNS,
    COLUMNS,
    MISSED_FOR,
    Check,
    band_verdicts,
    check_table,
    rows_by_band,
    sample_notes,
    target_rows,
    worst,
)
from battleforge.analysis.studies.starters import decisive_start_note
from battleforge.analysis.training.trainer import needs_training
from battleforge.core.protocols import Bots, Design

HELD = Budget(quick=1, slow=1 / 10)  # for the bands that were chosen
ASKED = Budget(quick=1, slow=1 / 40, seconds=20)  # for stronger ones than `bots`

Played = dict[str, dict[str, Sample]]  # by title, and then by band


def check(
    designs: Design | Sequence[Design],
    n: int = FULL_MATCHES,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    bands: Sequence[str] | None = None,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> Check:
    """Test a design, or a list of them, against its `[targets]`, with a row for each target.

    The `verdict` is "met" if the whole 95% interval is inside the target, "missed" if it is all
    outside, and otherwise "unclear". Choose `n` beforehand: trying again until a target is met
    would let luck meet it.

    That verdict is for `bots`. If a target is met, stronger players are asked too: `missed_for`
    names those who miss it, and `.by_band` has their figures. To hold the targets for certain
    players, list them, as in `bands=["greedy", "trained", "expert"]`. The table then has a row for
    each band and target. A slow band, such as "expert", plays a tenth of `n`.
    """
    chosen = design_list("studies.check", designs)
    runner = StudyRunner(seed, bots, executor, progress, allow_large)
    for design in chosen:  # bad input is refused at once, even where there is nothing to play
        runner.engine(design)
    n, is_list = checked_matches(n), not isinstance(designs, Design)
    titled = dict(zip(distinct_titles(chosen), chosen, strict=True))
    return checked(titled, runner, n, is_list, bands)[0]


def checked(
    titled: Mapping[str, Design],
    runner: StudyRunner,
    n: int,
    is_list: bool,
    bands: Sequence[str] | None,
) -> tuple[Check, Played]:
    if bands is None:
        table, played = _for_bots(titled, runner, n, is_list)
    else:
        table, played = _for_bands(titled, runner, n, is_list, bands)
    table.attrs["units"] = shared_names(titled.values())
    table.attrs["notes"] += [
        f"{title} has no targets. Add a [targets] table to its file."
        for title, design in titled.items()
        if not design.targets
    ]
    return table, played


def _for_bots(
    titled: Mapping[str, Design], runner: StudyRunner, n: int, is_list: bool
) -> tuple[Check, Played]:
    aimed = {title: design for title, design in titled.items() if design.targets}
    runner.require_sensible_runs("This check", [(runner.bots, each, n) for each in aimed.values()])
    rows, band_rows, notes, methods, verdicts, played = [], [], [], [], {}, {}
    for _, of_one_game in groupby(aimed.values(), type):  # together, to keep the cores busy
        runner.play([*of_one_game], n, "Checking")
    samples = {title: runner.play([design], n, "")[0] for title, design in aimed.items()}
    every = {title: Bands.beside(runner, sample) for title, sample in samples.items()}
    asking = [t for t, s in samples.items() if any(r["verdict"] == "met" for r in target_rows(s))]
    train_ahead([every[title] for title in asking if every[title].stronger])
    for title, sample in samples.items():
        own, said = target_rows(sample), sample_notes(sample)
        bands, stronger = every[title], {}
        if title in asking:
            stronger = {
                band: bands.play(band, bands.matches(band, n, ASKED, sample))
                for band in bands.stronger
            }
        played[title] = {bands.own: sample, **stronger}
        if stronger:
            verdicts[title] = band_verdicts(played[title])
            said[:0] = [f"Overall: {verdicts_text(verdicts[title])}."]
            said += filter(None, [bands.caution(stronger)])
        theirs = rows_by_band(stronger)
        rows += [{"design": title} | row | {MISSED_FOR: _missed_for(row, theirs)} for row in own]
        band_rows += [{"design": title} | row for row in theirs]
        notes += [f"{title}: " * is_list + note for note in said]
        methods.append(runner.method(sample, "for each" * is_list))
    owner, method = ["design"] * is_list, " ".join(dict.fromkeys(methods))
    caption = method if is_list or not aimed else f"{next(iter(aimed))}: {method}"
    table = check_table(rows, owner, [*COLUMNS, MISSED_FOR], caption, notes, method)
    table.by_band = check_table(band_rows, [*owner, "band"], BAND_COLUMNS, "For stronger players:")
    table.attrs["verdicts"] = verdicts
    return table, played


def _missed_for(row: Mapping[str, Any], theirs: Sequence[Mapping[str, Any]]) -> str:
    same = (each for each in theirs if each["metric"] == row["metric"])
    return ", ".join(each["band"] for each in same if each["verdict"] == "missed")


def _for_bands(
    titled: Mapping[str, Design], runner: StudyRunner, n: int, is_list: bool, names: Sequence[str]
) -> tuple[Check, Played]:
    every = {title: Bands.of(runner, each, n) for title, each in titled.items()}
    plans = {title: each.plan(n, HELD, names) for title, each in every.items()}
    plans = {title: plan for title, plan in plans.items() if titled[title].targets}
    require_sensible_bands("This check", [(every[title], plan) for title, plan in plans.items()])
    train_ahead([every[title] for title, plan in plans.items() if any(map(needs_training, plan))])
    rows, notes, verdicts, played = [], [], {}, {}
    for title, plan in plans.items():
        samples = {band: every[title].play(band, matches) for band, matches in plan.items()}
        rows += [{"design": title} | row for row in rows_by_band(samples)]
        played[title], verdicts[title] = samples, band_verdicts(samples)
        said = [f"Overall: {verdicts_text(verdicts[title])}."]
        said += [
            f"Among {players_text([band])}, {uncapitalised(note)}"
            for band, sample in samples.items()
            if (note := decisive_start_note(sample))
        ]
        said += filter(None, [every[title].caution(samples)])
        notes += [f"{title}: " * is_list + note for note in said]
    method = f"Seed {runner.seed}."
    caption = method if is_list else f"{next(iter(titled))}: seed {runner.seed}."
    table = check_table(rows, [*["design"] * is_list, "band"], BAND_COLUMNS, caption, notes, method)
    table.attrs["verdicts"] = verdicts
    return table, played


def in_short(table: Check) -> str:
    """Of one design. It names the players if they were chosen, or stronger ones miss a target."""
    own = worst(table["verdict"])
    for verdicts in table.attrs["verdicts"].values():
        if "band" in table.index.names or own != "missed" == worst(verdicts.values()):
            return verdicts_text(verdicts)
    return own
