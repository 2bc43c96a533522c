"""A design against its targets, and what to change where it misses one."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from battleforge.analysis.findings.findings import Agreement, Finding
from battleforge.analysis.findings.remedies import MOST_CHANGED, Remedy, remedies
from battleforge.analysis.parameters.differences import ARROW, value_text
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.summary_text import bot_text, estimate_text, metric_label
from battleforge.analysis.statistics.intervals import Estimate
from battleforge.analysis.studies.checks import judged, opposed, target_rows, target_texts, worst
from battleforge.analysis.studies.starters import DECISIVE_START_WARNING, decisive_start_note
from battleforge.core.protocols import has_player
from battleforge.core.text.words import capitalised, counted, listed
from battleforge.reports.page.blocks import TableBlock, in_words
from battleforge.reports.page.context import FEWEST_FOR_A_STUDY, ReportContext

_AGREEMENTS: dict[str, Agreement] = {
    "met": "agrees",
    "missed": "disagrees",
    "unclear": "cannot tell",
}
_ALL_MET = {1: "The target is met.", 2: "Both targets are met."}


@dataclass(frozen=True)
class Targets:
    verdict: str  # "none" if there are no targets
    words: str
    table: TableBlock | None = None


def targets(context: ReportContext) -> Targets:
    design, second = context.sample.design, context.second
    if not design.targets:
        return Targets("none", "This design sets no targets, so there is none to meet or miss.")
    check = judged(context.sample, context.runner)
    sample = context.second_sample()
    other, verdict = judged(sample, second), worst(check["verdict"])
    named = _named(check.index[check["verdict"] == verdict], context)
    words = {
        "met": _ALL_MET.get(len(check), f"All {len(check)} targets are met."),
        "missed": f"{capitalised(_count(check, verdict))} missed: {named}.",
        "unclear": f"Nothing is missed, but {_count(check, verdict)} too close to call: {named}.",
    }[verdict]
    if differing := opposed(check, other):
        which = _named(differing, context)
        words += f" The second bot disagrees{f' on the {which}' * (which != named)}."
    if verdict != "missed" and decisive_start_note(context.sample):
        words += DECISIVE_START_WARNING
    rows = target_texts(check).rename(columns={"value": "measured"})
    if not has_player(design):
        return Targets(
            verdict, words, TableBlock(in_words(rows, design), data=check, name="Targets")
        )
    rows["second bot"] = target_texts(other).get("value", "")
    data = check.join(pd.DataFrame(other).loc[:, "value":].add_prefix("second_bot_"))
    return Targets(verdict, words, TableBlock(in_words(rows, design), data=data, name="Targets"))


def _count(check: pd.DataFrame, verdict: str) -> str:
    count = int((check["verdict"] == verdict).sum())
    if len(check) == 1:
        return "the target is"
    return f"{count} of {len(check)} targets {'is' if count == 1 else 'are'}"


def advice(context: ReportContext) -> list[Finding]:
    """For each missed target. Ask before the sections: a change that it names is played in full."""
    if worst(row["verdict"] for row in target_rows(context.sample)) != "missed":
        return []
    n = context.step_matches or FEWEST_FOR_A_STUDY
    found = remedies(context.sample, context.parameters, context.runner.off_page, n)
    return [_change(each, context) if each.changes else _no_change(each, context) for each in found]


def _no_change(remedy: Remedy, context: ReportContext) -> Finding:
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
    missed = _named(remedy.missed, context)
    headline = f"No change was found that meets the target for the {missed}"
    return Finding(f"{headline}: {outcome}. {further}", Estimate())


def _change(remedy: Remedy, context: ReportContext) -> Finding:
    assert remedy.design is not None
    (sample,) = context.runner.play([remedy.design], len(context.sample), "Playing the change")
    (other,) = context.second.play([remedy.design], context.second_matches, "Asking a second bot")
    parameters = parameters_of(context.sample.design)
    changes = listed(
        f"{parameters.label(path)} {value_text(parameters.value(path))} {ARROW} {value_text(value)}"
        for path, value in remedy.changes.items()
    )
    verdicts = {row["metric"]: row["verdict"] for row in target_rows(sample)}
    text = (
        f"The smallest change found is {changes}: it brings {_figures(sample, remedy.missed)}. "
        f"It was confirmed in {counted(remedy.fresh_matches, 'match', 'matches')} on fresh seeds "
        f"(seed {remedy.fresh_seed}), after {counted(remedy.tried, 'variant')} had been tried."
    )
    if any(verdicts[metric] == "unclear" for metric in remedy.missed):
        text += f" A run of only {len(sample):,}, like this one, will find it too close to call."
    if broken := [metric for metric, verdict in verdicts.items() if verdict == "missed"]:
        text += f" But with it, the target for the {_named(broken, context)} is missed."
    text += DECISIVE_START_WARNING * bool(decisive_start_note(sample))
    theirs = worst(row["verdict"] for row in target_rows(other) if row["metric"] in remedy.missed)
    figures = listed(estimate_text(metric, *other.estimate(metric)) for metric in remedy.missed)
    is_asked = has_player(sample.design)
    return Finding(
        text,
        sample.estimate(remedy.missed[0]),
        _AGREEMENTS[theirs] if is_asked else "",
        f"{bot_text(other.bots, other.design)}: {figures}" * is_asked,
        f"design.tweak({json.dumps(dict(remedy.changes), ensure_ascii=False)})",
    )


def _named(metrics: Iterable[str], context: ReportContext) -> str:
    return listed(metric_label(metric, context.sample.design) for metric in metrics)


def _figures(sample: Sample, metrics: Sequence[str]) -> str:
    return listed(
        f"the {metric_label(metric, sample.design)} to "
        f"{estimate_text(metric, *sample.estimate(metric))}"
        for metric in metrics
    )
