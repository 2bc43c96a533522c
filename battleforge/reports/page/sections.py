"""The sections that any game's report may have."""

import pandas as pd

from battleforge.analysis.findings.findings import Question
from battleforge.analysis.findings.questions import step_questions
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.analysis.results.match_rows import starter_groups, starters_to_show
from battleforge.analysis.results.results import Results, overview
from battleforge.analysis.results.summary_text import metric_label, number_text
from battleforge.analysis.studies.comparison import Comparison
from battleforge.analysis.studies.sensitivity import quirk_note, ranked
from battleforge.core.text.words import counted
from battleforge.reports.page.blocks import Block, Section, TableBlock, chart, in_words, study_table
from battleforge.reports.page.context import ReportContext
from battleforge.reports.plots import change_plots, outcome_plots


def outcome_section(results: Results) -> Section:
    words = (
        "In brackets is the 95% interval: the range in which the figure would very likely settle "
        "if the same play went on for ever."
    )
    if has_starters := bool(starters_to_show(results.matches)):
        words = (
            "Who begins can matter as much as any number, so each figure is also given for each "
            f"starter. {words}"
        )
    rows = in_words(overview(results).rename_axis("metric"), results.design)
    blocks: list[Block] = [
        words,
        [chart(outcome_plots.outcomes, results.matches, size=(9, 2.7 if has_starters else 1.8))],
        TableBlock(rows, data=_by_starter(results)),
    ]
    return Section("Outcomes", blocks)


def length_section(results: Results, *, tells_endings: bool = True, **reasons: str) -> Section:
    """`reasons` word those whose names would not do."""
    matches = results.matches
    low, middle, high = matches["rounds"].quantile([0.1, 0.5, 0.9], interpolation="nearest")
    endings = ", ".join(
        f"{reasons.get(str(reason), str(reason).replace('_', ' '))} {share:.1%}"
        for reason, share in matches["reason"].value_counts(normalize=True).items()
        if share
    )
    usual = f"from {low} to {high}" if low < high else "just that long"
    words = f"The middle match lasts {counted(int(middle), 'round')}, and most last {usual}."
    words += f" How they end: {endings}." * tells_endings
    return Section(
        "Match length", [words, [chart(outcome_plots.match_length, matches, size=(9, 3))]]
    )


def _by_starter(results: Results) -> pd.DataFrame:
    if not starter_groups(results.matches):
        return results.summary()
    return pd.concat(
        [pd.concat({"either": results.summary()}, names=["first"]), results.summary("first")]
    )


def steps_section(context: ReportContext) -> tuple[list[Section], list[Question]]:
    """Sensitivity, if the report has the matches for it."""
    design, every, title = context.sample.design, context.single_steps, "Which numbers matter"
    if not (n := context.step_matches):
        return [Section(title)], []
    table = ranked(design, every, context.runner, n, None)
    metric, quirks = table.attrs["metric"], table.index[table["quirk"] != ""]
    bars = min(len(table) - len(quirks), change_plots.MOST_BARS)
    parameters = parameters_of(design)
    left_out = len(parameters.in_play()) - len(table)
    blocks: list[Block] = [
        f"Each of the {len(table)} numbers in play was moved one step down and one step up, with "
        f"all else as it is. The longer its bars, the more it moves the "
        f"{metric_label(metric, design)} from "
        f"{number_text(metric, context.sample.estimate(metric).value)}. A missing bar is a "
        "step that the rules do not allow."
        + f" Another {left_out:,} {parameters.NOT_IN_USE}." * bool(left_out)
        + " No step has a clear effect in so few matches, so the order may be luck."
        * (not table["clear"].any()),
        [chart(change_plots.sensitivity, table, size=change_plots.tornado_size(bars))],
        *filter(None, [quirk_note(table)]),
        study_table(table, "All the numbers", hide=("path", "problem")),
    ]
    ranked_steps = (each for each in every if each.parameter.path not in quirks)
    return [Section(title, blocks)], [*step_questions(design, ranked_steps, n, metric)]


def comparison_section(table: Comparison) -> Section:
    size = 9, 1.7 + 0.36 * len(change_plots.compared_rows(table, None))
    blocks: list[Block] = [
        "Both versions played from the same seeds, so that luck treats them alike as far as it "
        "can. The sections after this one describe the new version.",
        [chart(change_plots.compare, table, size=size)],
        study_table(table),
        *filter(None, [table.attrs["caution"]]),
    ]
    if not table.by_first.empty:
        blocks.append(study_table(table.by_first, "By who begins", "Before and after, by starter"))
    if not table.differences.empty:
        rows = table.differences[["text"]].rename(columns={"text": "difference"})
        blocks.append(TableBlock(rows, "All that differs", table.differences, "Differences"))
    return Section("Before and after", blocks)
