"""The pages of a run's report."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from battleforge.analysis.cards import floors, questions, worth
from battleforge.analysis.cards.gifts import WINS
from battleforge.analysis.findings.findings import Question
from battleforge.analysis.results.results import Results
from battleforge.analysis.results.study_table import estimate_in
from battleforge.analysis.results.summary_text import number_text
from battleforge.analysis.running.run_lengths import RunLengths
from battleforge.cards.model.run import CardRun
from battleforge.cards.picture.run import run_picture
from battleforge.core.text.words import capitalised, counted, listed
from battleforge.reports.cards import run_plots, sections
from battleforge.reports.cards.reference import enemy_section, rule_sections
from battleforge.reports.page.blocks import HALF_PAGE, Block, Section, chart, study_table
from battleforge.reports.page.context import GamePages, ReportContext, game_pages
from battleforge.reports.page.sections import outcome_section, steps_section

WORTH_SECONDS, WORTH_SHARE = 9, 1 / 5
_TOLD = (worth.BEST, worth.ALWAYS, worth.NEVER, worth.FADES, worth.GROWS)

Part = tuple[list[Section], list[Question]]


@game_pages.register
def _run_pages(run: CardRun, context: ReportContext) -> GamePages:
    book, results = run.encounter._rulebook, context.results
    fights = sum(floor.kind == "fight" for floor in run.floors)
    premise = (
        f"{capitalised(book.hero_name)}, with {counted(len(book.deck), 'card')} at first, "
        f"must finish {counted(len(run.floors), 'floor')} with {counted(fights, 'fight')}."
    )
    enemies = floors.by_enemy(results)
    worths, worth_questions = _worth(run, context)
    deck, deck_questions = sections.deck_section(context, [*dict.fromkeys(book.deck)], 0)
    steps, step_questions = steps_section(context)
    endless, certain = sections.endless_section(context)
    return GamePages(
        premise,
        [*worth_questions, *step_questions, *deck_questions],
        [*_facts(results, enemies)],
        [
            outcome_section(results),
            _floors(results),
            *[_enemies(enemies)] * bool(fights),
            *worths,
            deck,
            *steps,
            endless,
            sections.card_section(results),
            *[enemy_section(run)] * bool(fights),
            *rule_sections(run),
        ],
        run_picture,
        "The worth of a card is that of the forced pick against the skip, on the same seeds.",
        lambda own: [sections.undecided(own), *questions.floor_questions(own)],
        certain=certain,
    )


def _facts(results: Results, enemies: pd.DataFrame) -> Iterator[str]:
    matches = results.matches
    wins = matches.loc[matches["winner"] == results.design.team_ids[0], "health_left"]
    sentence = f"The hero wins {number_text(WINS, len(wins) / len(matches))} of runs"
    yield sentence + (f", with {wins.mean():.1f} health left in a win." if len(wins) else ".")
    for _, alike in enemies.groupby("floors"):
        if len(alike) > 1:
            ranked = alike.sort_values("health_lost").reset_index().to_dict("records")
            least, most = (estimate_in(row, "health_lost") for row in (ranked[0], ranked[-1]))
            if most.is_apart(least) and most.value > 2 * max(least.value, _notable(results)):
                yield _uneven_text(ranked[0], ranked[-1])


def _notable(results: Results) -> float:
    """In health."""
    run: Any = results.design
    return float(run.encounter._rulebook.hero["health"] / 10)


def _uneven_text(least: Any, most: Any) -> str:
    low, high = (number_text("health", row["health_lost"]) for row in (least, most))
    return (
        f"On floor{'s' * (' ' in most['floors'])} {most['floors']}, the luck of the draw counts: a "
        f"fight against {most['label']} costs {high} health, and one against {least['label']} "
        f"only {low}."
    )


def _floors(results: Results) -> Section:
    table, size = floors.by_floor(results), (HALF_PAGE, 3.2)
    blocks: list[Block] = [
        "Reached and ends are shares of all runs. Danger, health lost and health before are for "
        f"those that get to the floor. {table.attrs['notes'][0]}",
        [chart(run_plots.by_floor, table, metric, size=size) for metric in ("health", "ends")],
        study_table(table),
    ]
    return Section("Floor by floor", blocks)


def _enemies(table: pd.DataFrame) -> Section:
    size = HALF_PAGE, run_plots.rows_size(len(table))[1]
    blocks: list[Block] = [
        f"Danger is the share of its fights that end the run. {table.attrs['notes'][0]}",
        [chart(run_plots.by_enemy, table, metric, size=size) for metric in ("ends", "health_lost")],
        study_table(_by_label(table, "enemies"), "The numbers"),
    ]
    return Section("Enemies", blocks)


def _by_label(table: pd.DataFrame, heading: str) -> pd.DataFrame:
    """With the names that the player sees in place of ids."""
    shown = pd.DataFrame(table).set_index("label").rename_axis(heading)
    shown.attrs = table.attrs
    return shown


def _worth(run: CardRun, context: ReportContext) -> Part:
    title = "What cards and relics are worth"
    if not (picks := worth.picks(run)):
        return [], []
    designs = {design for pick in picks for design in pick.designs}
    if not (n := context.matches_for(len(designs), WORTH_SECONDS, WORTH_SHARE)):
        return [Section(title)], []
    table = worth.worth_table(run, picks, context.runner, RunLengths.of(n, None, True))
    verdicts = (
        f"{capitalised(verdict)}: {listed(table.loc[table['verdict'] == verdict, 'label'])}."
        for verdict in _TOLD
        if (table["verdict"] == verdict).any()
    )
    where, *notes = table.attrs["notes"]
    blocks: list[Block] = [
        "Those who pick a card may win for other reasons. So each run here is made to take it, and "
        f"is set against the same run made to skip. {where} A card that the bot plays badly looks "
        "weak.",
        *filter(None, [" ".join(verdicts)]),
        [chart(run_plots.card_worth, table, size=run_plots.rows_size(len(table)))],
        " ".join([*notes, "For cards that are worth more together, run bf.studies.card_pairs."]),
        study_table(_by_label(table, "card or relic"), "The numbers"),
    ]
    return [Section(title, blocks)], [*questions.worth_questions(picks, n, table)]
