"""What to change where a design misses a target, and for which players that works."""

import json
from collections.abc import Sequence

from battleforge.analysis.findings.findings import Finding
from battleforge.analysis.findings.remedies import MOST_CHANGED, Remedy, remedies
from battleforge.analysis.findings.scope import Agreement, Opinion, Scope, Standing
from battleforge.analysis.parameters.differences import ARROW, value_text
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.analysis.results.band_words import TRAINED, WEAK_BANDS, players_text
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.summary_text import (
    bot_text,
    estimate_text,
    metric_label,
    range_text,
)
from battleforge.analysis.statistics.intervals import Estimate
from battleforge.analysis.studies.checks import (
    target_rows,
    worst,
)
from battleforge.analysis.studies.starters import DECISIVE_START_WARNING, decisive_start_note
from battleforge.core.text.words import counted, listed
from battleforge.reports.page.context import FEWEST_FOR_A_STUDY, OWN, VARIANT, ReportContext
from battleforge.reports.page.verdicts import missed_by_stronger, named_metrics

LEAST_EFFORT = 0.1  # of training, for a search on its players' behalf to be worth the wait
TRAINED_TRIALS = 1 / 4  # of the usual matches, since no other section shares them


def advice(context: ReportContext) -> list[Finding]:
    """For each missed target. Ask before the sections: a change that it names is played in full."""
    own, n = context.bands.own, context.step_matches or FEWEST_FOR_A_STUDY
    found = _for_band(context, own, n)
    can_search = TRAINED in context.bands.stronger and context.bands.training.effort >= LEAST_EFFORT
    can_search = can_search and not parameters_of(context.sample.design).IS_SLOW_TO_VARY
    if can_search and not _serves_trained(found, context):
        found += _for_band(context, TRAINED, max(FEWEST_FOR_A_STUDY, int(TRAINED_TRIALS * n)))
    found += [
        _unsearched(context, metric, bands[0])
        for metric, bands in missed_by_stronger(context).items()
        if not (can_search and TRAINED in bands)
    ]
    return sorted(found, key=lambda each: each.scope.standing if each.scope else Standing.UNKNOWN)


def _for_band(context: ReportContext, band: str, n: int) -> list[Finding]:
    sample = context.by_band[band]
    if worst(row["verdict"] for row in target_rows(sample)) != "missed":
        return []
    is_lever = parameters_of(sample.design).is_lever
    levers = [each for each in context.parameters if is_lever(each.path)]
    found = remedies(sample, levers, context.runner_of(band).off_page, n)
    return [(_change if each.changes else _no_change)(each, context, band) for each in found]


def _serves_trained(found: Sequence[Finding], context: ReportContext) -> bool:
    """Whether the changes for the report's own bots do for trained players too."""
    scopes = [each.scope for each in found if each.tweak and each.scope]
    is_served = bool(scopes) and all(s.others[TRAINED].verdict != "disagrees" for s in scopes)
    return is_served and not any(TRAINED in bands for bands in missed_by_stronger(context).values())


def _whose(context: ReportContext, band: str) -> str:
    return f" for {players_text([band])}" * (band != context.bands.own)


def _no_change(remedy: Remedy, context: ReportContext, band: str) -> Finding:
    outcome = (
        f"of {counted(remedy.tried, 'variant')} with up to {MOST_CHANGED} numbers changed, none "
        "was confirmed"
        if remedy.tried
        else "there are too few matches to look for one"
    )
    further = "Try bf.tune with wider ranges, or change what is not a number."
    if any(each.rule == "impossible_target" for each in context.sample.design.warnings()):
        further = "See first to the warning about the targets."
    elif remedy.needs_matches:
        further = "A larger n may find one."
    missed = named_metrics(remedy.missed, context)
    among = f", among {players_text([band])}" * (band != context.bands.own)
    headline = f"No change was found that meets the target for the {missed}{among}"
    return Finding(f"{headline}: {outcome}. {further}", Estimate())


def _change(remedy: Remedy, context: ReportContext, band: str) -> Finding:
    assert remedy.design is not None
    n = len(context.by_band[band])
    (sample,) = context.runner_of(band).play([remedy.design], n, "Playing the change")
    parameters = parameters_of(context.sample.design)
    changes = listed(
        f"{parameters.label(path)} {value_text(parameters.value(path))} {ARROW} {value_text(value)}"
        for path, value in remedy.changes.items()
    )
    verdicts = {row["metric"]: row["verdict"] for row in target_rows(sample)}
    text = (
        f"The smallest change found{_whose(context, band)} is {changes}: it brings "
        f"{_figures(sample, remedy.missed)}. "
        f"It was confirmed in {counted(remedy.fresh_matches, 'match', 'matches')} on fresh seeds "
        f"(seed {remedy.fresh_seed}), after {counted(remedy.tried, 'variant')} had been tried."
    )
    if any(verdicts[metric] == "unclear" for metric in remedy.missed):
        text += f" A run of only {len(sample):,}, like this one, will find it too close to call."
    if broken := [metric for metric, verdict in verdicts.items() if verdict == "missed"]:
        text += f" But with it, the target for the {named_metrics(broken, context)} is missed."
    text += DECISIVE_START_WARNING * bool(decisive_start_note(sample))
    others = {}
    for other in (each for each in context.judges if each != band):
        if other == context.bands.own:  # as a report on the changed design would play it
            (theirs,) = context.runner.play(
                [remedy.design], len(context.sample), "Playing the change"
            )
        else:
            budget = VARIANT if other not in context.quick_judges else OWN
            (theirs,) = context.play(other, [remedy.design], budget)
        others[other] = _opinion(theirs, remedy.missed)
    is_divisive = any(o.verdict == "disagrees" for b, o in others.items() if b not in WEAK_BANDS)
    return Finding(
        text,
        sample.estimate(remedy.missed[0]),
        Scope(context.judges, band, others) if others else None,
        f"design.tweak({json.dumps(dict(remedy.changes), ensure_ascii=False)})",
        _for_all_text(context) * (is_divisive and band != context.bands.own),
    )


def _for_all_text(context: ReportContext) -> str:
    bands = json.dumps([band for band in context.bands.names if band not in WEAK_BANDS])
    return (
        "Make it only if they are the players you design for. To serve all, take away what their "
        f"style relies on (see “Skill”), or give bf.tune a few numbers and bands={bands}."
    )


def _opinion(sample: Sample, metrics: Sequence[str], wanted: str = "met") -> Opinion:
    """On whether these targets have the verdict that is `wanted`."""
    verdict = worst(row["verdict"] for row in target_rows(sample) if row["metric"] in metrics)
    agreement: Agreement = (
        "cannot tell" if verdict == "unclear" else "agrees" if verdict == wanted else "disagrees"
    )
    figures = listed(estimate_text(metric, *sample.estimate(metric)) for metric in metrics)
    return Opinion(agreement, figures, bot_text(sample.bots, sample.design))


def _unsearched(context: ReportContext, metric: str, band: str) -> Finding:
    """For a target that only stronger players miss, where the report cannot search for them."""
    design = context.sample.design
    advice = (
        "With a larger n, the report would look for a change."
        if band == TRAINED and not parameters_of(design).IS_SLOW_TO_VARY
        else "To find a change for them, pick two or three numbers that matter, and give those "
        f'to bf.tune with bands=["{band}"].'
    )
    found, target = context.by_band[band].estimate(metric), design.targets[metric]
    others = {
        other: _opinion(context.by_band[other], [metric], "missed")
        for other in context.judges
        if other != band
    }
    for other, opinion in others.items():  # a miss on the other side is not the same finding
        is_low = context.by_band[other].estimate(metric).value < target[0]
        if opinion.verdict == "agrees" and is_low != (found.value < target[0]):
            others[other] = opinion._replace(verdict="disagrees")
    return Finding(
        f"The {metric_label(metric, design)} is too {'low' if found.value < target[0] else 'high'} "
        f"for {players_text([band])}: it is {estimate_text(metric, *found)}, and the target is "
        f"{range_text(metric, target)}.",
        found,
        Scope(context.judges, band, others),
        advice=advice,
    )


def _figures(sample: Sample, metrics: Sequence[str]) -> str:
    return listed(
        f"the {metric_label(metric, sample.design)} to "
        f"{estimate_text(metric, *sample.estimate(metric))}"
        for metric in metrics
    )
