"""The pages of an encounter's report."""

from collections.abc import Sequence

import pandas as pd

from battleforge.analysis.cards import studies
from battleforge.analysis.results.results import Results
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.summary_text import estimate_text, number_text
from battleforge.analysis.studies.sensitivity import CERTAIN_WIN
from battleforge.cards.exact.limits import beyond_solving
from battleforge.cards.exact.solver import Solution
from battleforge.cards.model.encounter import ENEMY, HERO, Encounter
from battleforge.cards.picture.fight import fight_picture
from battleforge.cards.text.runs import group_text
from battleforge.core.errors import TooLargeError
from battleforge.core.text.words import capitalised, counted, listed
from battleforge.reports.cards import plots, sections
from battleforge.reports.cards.reference import enemy_section, rule_sections
from battleforge.reports.page.blocks import Block, Section, TableBlock, chart
from battleforge.reports.page.context import GamePages, ReportContext, game_pages
from battleforge.reports.page.sections import length_section, outcome_section, steps_section

MOST_SPARE_CARDS = 8  # that are not in the deck, and are tried in it
MOST_REASONS = 5
WIDE_GAP = 0.1


@game_pages.register
def _encounter_pages(design: Encounter, context: ReportContext) -> GamePages:
    book, results = design._rulebook, context.results
    premise = (
        f"{capitalised(book.hero_name)}, with {counted(len(book.deck), 'card')}, must defeat "
        f"{group_text(design._group, design)} within {counted(design.max_rounds, 'round')}."
    )
    spare = [card for card in design.cards if card not in book.deck]
    cards = [card for card in design.cards if card not in spare[MOST_SPARE_CARDS:]]
    deck, deck_questions = sections.deck_section(context, cards, len(design.cards) - len(cards))
    steps, step_questions = steps_section(context)
    endless, certain = sections.endless_section(context)
    try:
        solution = design.solve()
    except TooLargeError:
        solution = None
    return GamePages(
        premise,
        [*step_questions, *deck_questions],
        _facts(results, solution),
        [
            outcome_section(results),
            *steps,
            _best_play(design, solution, [*context.by_band.values()]),
            _health(results),
            length_section(results, defeated="one side defeated", trigger_limit="a trigger loop"),
            sections.card_section(results),
            deck,
            endless,
            enemy_section(design),
            *rule_sections(design),
        ],
        fight_picture,
        "Damage per energy is the average over the fights in which energy was spent.",
        lambda own: [sections.undecided(own)],
        certain=certain,
    )


def _facts(results: Results, solution: Solution | None) -> list[str]:
    summary, wins = results.summary(), f"win_share.{HERO}"
    won, lost, rounds, health = (
        number_text(metric, summary["value"][metric])
        for metric in (wins, f"win_share.{ENEMY}", "rounds", "health_left")
    )
    sentences = [f"The hero wins {won} of fights, and the enemy {lost}."]
    if summary["low"][wins] > CERTAIN_WIN:
        sentences[0] += (
            " The win is a foregone conclusion, so judge it by the health that it costs."
        )
    if solution is not None:
        best_play = solution.win_probability
        sentences.append(f"With perfect play, the hero would win {best_play:.1%}.")
        if best_play - summary["high"][wins] > WIDE_GAP:
            sentences[-1] += " Skill counts here: a good player may well beat this bot."
    sentences.append(
        f"A fight lasts {rounds} rounds and leaves the hero {health} health, on average."
    )
    return sentences


def _best_play(design: Encounter, solution: Solution | None, samples: Sequence[Sample]) -> Section:
    if solution is None:
        return Section("Best play", [_why_unsolved(design)])
    gaps = studies.gap_table(solution, samples)
    rows = [
        (bot, estimate_text("win_share", *found), f"{max(0, 100 * gap):.1f}", f"{len(sample):,}")
        for (bot, *found, gap), sample in zip(gaps.itertuples(), samples, strict=False)
    ]
    blocks: list[Block] = [
        f"A hero who always chose rightly, without seeing the order of the draw pile, would win "
        f"{solution.win_probability:.1%} of fights. That figure is exact. The wider the "
        "gaps between the bots, the more skill matters.",
        [chart(plots.bot_gaps, gaps, size=(9, 1.3 + 0.3 * len(gaps)))],
        TableBlock(
            pd.DataFrame(rows, columns=["bot", "wins", "points below best play", "fights"]),
            "The numbers",
            gaps,
        ),
    ]
    return Section("Best play", blocks)


def _why_unsolved(design: Encounter) -> str:
    kinds = [*dict.fromkeys(each.rpartition(" (")[0] for each in beyond_solving(design))]
    why = "This encounter has too many positions to solve exactly here."
    if kinds:
        named = kinds[:MOST_REASONS] + ["more"] * (len(kinds) > MOST_REASONS)
        why = f"This encounter cannot be solved exactly, since it has {listed(named)}."
    return f"{why} Expert players, under Skill, are the nearest guide, and best play may do better."


def _health(results: Results) -> Section:
    matches = results.matches
    words = "The hero never wins."
    if not (wins := matches.loc[matches["winner"] == HERO, "health_left"]).empty:
        words = (
            f"A win leaves the hero {wins.mean():.1f} health on average, and {wins.min()} at worst."
        )
    return Section("Health left", [words, [chart(plots.health_left, matches, size=(9, 3))]])
