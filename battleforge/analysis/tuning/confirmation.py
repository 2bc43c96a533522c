"""The one check that `tune` makes of its candidate, and whether the bands agree on it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from battleforge.analysis.parameters.suites import Suite
from battleforge.analysis.results.band_words import players_text
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.summary_text import estimate_text, metric_label, shared_names
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.studies.band_runs import Bands, second_band
from battleforge.analysis.studies.check_study import ASKED, checked
from battleforge.analysis.studies.checks import (
    COLUMNS,
    Check,
    band_verdicts,
    check_table,
    judged,
    opposed,
    target_rows,
    worst,
)
from battleforge.analysis.studies.starters import decisive_start_note
from battleforge.core.model.targets import Verdict
from battleforge.core.protocols import has_player
from battleforge.core.text.words import capitalised, counted, listed


class Confirmation(NamedTuple):
    check: Check
    verdict: Verdict
    by_band: dict[str, Verdict]  # over all the designs, for each band in `check`
    unmet: dict[str, Verdict]  # by title, for the designs that fall short
    decisive: list[str]  # those in which who begins all but settles the match
    second_check: Check
    bots_agree: bool
    difference: str  # in words, if a band that is not in `check` differs


def confirmed(
    suite: Suite,
    targets: Sequence[Mapping[str, Sequence[float]]],
    runner: StudyRunner,
    n: int,
    bands: Sequence[str] | None,
) -> Confirmation:
    aimed = {
        title: design if design.targets else design.tweak({"targets": own})
        for title, design, own in zip(suite.titles, suite.designs, targets, strict=True)
    }
    check, played = checked(aimed, runner, n, suite.is_list, bands)
    verdicts = {title: band_verdicts(samples) for title, samples in played.items()}
    by_band = {
        band: worst(each[band] for each in verdicts.values() if band in each)
        for band in dict.fromkeys(band for each in verdicts.values() for band in each)
    }
    unmet, decisive, agree, rows, methods, words = {}, [], True, [], [], []
    for title, samples in played.items():
        first, *others = samples.values()
        held = [*samples] if bands else [*samples][:1]
        own = verdicts[title]
        if "missed" in own.values() or any(own[band] != "met" for band in held):
            unmet[title] = worst(own.values())
        if any(decisive_start_note(samples[band]) for band in held):
            decisive.append(title)
        band, second = ([*samples][-1], others[-1]) if others else _second(runner, samples, n)
        for other in others or [second]:
            differing = opposed(judged(first, runner), judged(other, runner))
            agree &= not differing
            if differing and not others:
                words.append(f"{title}: " * suite.is_list + _difference(band, other, differing))
        rows += [{"design": title} | row for row in target_rows(second)]
        methods.append(runner.method(second))
    method = " ".join(dict.fromkeys(methods))
    caption = f"{listed(suite.titles)}: {method}"
    second_check = check_table(rows, suite.level, COLUMNS, caption, (), method)
    second_check.attrs["units"] = shared_names(suite.designs)
    verdict = worst(check["verdict"])
    return Confirmation(
        check, verdict, by_band, unmet, decisive, second_check, agree, " ".join(words)
    )


def _second(runner: StudyRunner, samples: Mapping[str, Sample], n: int) -> tuple[str, Sample]:
    """Another band, where the check had just one."""
    ((own, sample),) = samples.items()
    if not has_player(sample.design):
        return own, sample
    bands = Bands.beside(runner, sample)
    band = second_band([each for each in bands.names if each != own])
    return band, bands.play(band, bands.matches(band, n, ASKED, sample))


def _difference(band: str, sample: Sample, metrics: list[str]) -> str:
    figures = listed(
        f"{metric_label(metric, sample.design)} {estimate_text(metric, *sample.estimate(metric))}"
        for metric in metrics
    )
    matches = counted(len(sample), "match", "matches")
    return f"{capitalised(players_text([band]))} get another result, in {matches}: {figures}."
