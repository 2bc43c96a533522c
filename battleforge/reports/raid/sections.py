"""The pages of a dungeon's report."""

import math

import pandas as pd

from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.analysis.raid import studies
from battleforge.analysis.results.results import Results
from battleforge.analysis.results.summary_text import estimate_text, number_text
from battleforge.core.text.words import counted
from battleforge.raid.dungeon import Dungeon
from battleforge.raid.picture.scene import game_picture
from battleforge.raid.pieces import DUNGEON
from battleforge.reports.page.blocks import Block, Section, TableBlock, chart
from battleforge.reports.page.context import GamePages, ReportContext, game_pages
from battleforge.reports.page.sections import outcome_section, steps_section
from battleforge.reports.raid import plots

MOST_LONG_CAMPAIGNS = 200
WIDE = (9, 3)


@game_pages.register
def _dungeon_pages(design: Dungeon, context: ReportContext) -> GamePages:
    results, runner = context.results, context.runner
    steps, step_questions = steps_section(context)
    premise = (
        f"A match is a campaign of {counted(design.cycles, 'raid')}, with building between them. "
        "Its winner is that of the last raid."
    )
    n, buys = min(len(results.matches), MOST_LONG_CAMPAIGNS), studies.defense_per_gold(design)
    curves = studies.by_cycle(results)
    sections = [_cycles(curves)]
    if math.isnan(studies.outgrown(curves).value):  # then it takes longer campaigns to tell
        longer = studies.long_curves(
            design, n, runner.seed, runner.bots, runner.executor, runner.progress, curves
        )
        if len(longer) > len(curves):
            curves = longer
            sections.append(_long_run(longer, n))
    sections += [*steps, _buys(buys, context), outcome_section(results)]
    method = (
        "The dungeon is outgrown at the cycle from which it repels under half of the raids, "
        "and goes on doing so."
    )
    facts = _facts(design, results, curves, buys)
    return GamePages(premise, step_questions, facts, sections, game_picture, method)


def _facts(
    design: Dungeon, results: Results, long_run: pd.DataFrame, buys: pd.DataFrame
) -> list[str]:
    values = results.summary()["value"]
    repelled, last, gold = (
        number_text(metric, values[metric])
        for metric in ("raids_repelled", f"win_share.{DUNGEON}", "gold")
    )
    sentences = [
        f"The dungeon repels {repelled} of its {counted(design.cycles, 'raid')} on average, and "
        f"the last one in {last} of campaigns. It ends with {gold} gold.",
        _outgrown_text(long_run)
        + " That is from longer campaigns than this design's."
        * (len(long_run.index.unique("cycle")) > design.cycles),
    ]
    for best in buys[buys["defense"] > 0].head(1).to_dict("records"):
        sentences.append(
            f"The best buy is {best['entry']}: {round(best['defense'], 1):,.10g} defense for "
            f"{best['cost']:,} gold."
        )
    return sentences


def _outgrown_text(curves: pd.DataFrame) -> str:
    cycle, low, high = studies.outgrown(curves)
    if math.isnan(cycle):
        cycles = counted(len(curves.index.unique("cycle")), "cycle")
        return f"The parties have not outgrown the dungeon after {cycles}."
    latest = "later" if math.isnan(high) else f"{high:.0f}"
    doubt = "" if low == high else f" (from {low:.0f} to {latest}, allowing for luck)"
    return f"The parties outgrow the dungeon at cycle {cycle:.0f}{doubt}, and then win most raids."


def _cycles(curves: pd.DataFrame) -> Section:
    rows: dict[int, dict[str, object]] = {}
    for row in curves.reset_index().to_dict("records"):
        text = estimate_text(row["metric"], row["value"], row["low"], row["high"])
        rows.setdefault(row["cycle"], {"cycle": row["cycle"]})[row["metric"]] = text
    blocks: list[Block] = [
        "The gold is counted after each raid, before anything is built for the next. Where it "
        "piles up, the bot has found nothing more to buy.",
        [chart(plots.by_cycle, curves, metric, size=WIDE) for metric in ("defense_rate", "gold")],
        TableBlock(pd.DataFrame(rows.values()), "The numbers", curves),
    ]
    return Section("Cycle by cycle", blocks)


def _long_run(curves: pd.DataFrame, n: int) -> Section:
    cycles = counted(len(curves.index.unique("cycle")), "cycle")
    words = (
        f"{_outgrown_text(curves)} This is from {counted(n, 'campaign')} of {cycles}. The bot "
        "builds for that length, so the early cycles need not go as they do above."
    )
    return Section("The long run", [words, [chart(plots.by_cycle, curves, size=WIDE)]])


def _buys(buys: pd.DataFrame, context: ReportContext) -> Section:
    in_file = {parameter.path for parameter in parameters_of(context.sample.design).in_play()}
    spare = in_file - {parameter.path for parameter in context.parameters}
    shown = buys[~(buys["kind"] + "s." + buys["entry"] + ".cost").isin(spare)]
    blocks: list[Block] = [
        "These figures follow from the file. A poor buy can still be needed: a room also gives "
        "places to fill, and a dear monster makes more of a place once they run out."
        + f" The chart leaves out {len(buys) - len(shown):,} that the bot did not build."
        * bool(spare),
        [chart(plots.defense_per_gold, shown, size=(9, 1.0 + 0.28 * len(shown)))],
        TableBlock(buys.round(2), "The numbers", buys),
    ]
    return Section("Defense per gold", blocks)
