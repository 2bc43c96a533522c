"""The pages of an encounter's report."""

from collections.abc import Iterator

import pandas as pd

from battleforge.analysis.cards import studies
from battleforge.analysis.findings.findings import Question
from battleforge.analysis.findings.questions import change_question, undecided_question
from battleforge.analysis.results.results import Results
from battleforge.analysis.results.study_table import estimate_in
from battleforge.analysis.results.summary_text import (
    change_text,
    estimate_text,
    metric_label,
    number_text,
)
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.claims import above
from battleforge.analysis.studies.sensitivity import CERTAIN_WIN
from battleforge.cards.exact.solver import Solution
from battleforge.cards.model.encounter import ENEMY, HERO, Encounter
from battleforge.cards.picture.fight import fight_picture
from battleforge.cards.text.descriptions import card_lines
from battleforge.core.errors import TooLargeError
from battleforge.core.text.words import counted, listed
from battleforge.reports.cards import plots
from battleforge.reports.page.blocks import Block, Section, TableBlock, chart
from battleforge.reports.page.context import GamePages, ReportContext, game_pages
from battleforge.reports.page.sections import length_section, outcome_section, steps_section

# Long fights and many kinds of card get fewer fights each, so that a report stays quick.
ACTIONS_FOR_DECKS, ACTIONS_FOR_A_BOT = 200_000, 6_000
FEWEST_FIGHTS = 10
BOTS = ("random", "greedy", "search")
MOST_SPARE_CARDS = 8  # that are not in the deck, and are tried in it
WIDE_GAP = 0.1


@game_pages.register
def _encounter_pages(design: Encounter, context: ReportContext) -> GamePages:
    matchup, results, n = design._rulebook, context.results, len(context.sample)
    premise = (
        f"{matchup.hero_name}, with {counted(len(matchup.deck), 'card')}, must defeat "
        f"{listed(design._group)} within {counted(design.max_rounds, 'round')}."
    )
    length = results.matches["actions"].mean()
    spare = [card for card in design.cards if card not in matchup.deck]
    cards = [card for card in design.cards if card not in spare[MOST_SPARE_CARDS:]]
    per_deck = min(n, _affordable(ACTIONS_FOR_DECKS / (2 * len(cards) * length), 1_000))
    per_bot = min(n, _affordable(ACTIONS_FOR_A_BOT / length, 200))
    changes = studies.deck_table(design, context.runner, per_deck, cards)
    steps, step_questions = steps_section(context)
    try:
        solution = design.solve()
    except TooLargeError:
        solution = None
    sections = [
        outcome_section(results),
        *steps,
        _best_play(solution, context.runner, per_bot),
        _health(results),
        length_section(results, defeated="one side defeated"),
        _cards(design, results),
        _deck(changes, per_deck, len(design.cards) - len(cards)),
    ]
    decks = _deck_questions(design, cards, per_deck)
    questions = [*step_questions, *decks]
    method = "Damage per energy is the average over the fights in which energy was spent."
    facts = _facts(results, solution)
    return GamePages(
        premise,
        questions,
        facts,
        sections,
        fight_picture,
        method,
        lambda own: [undecided_question(own)],
    )


def _deck_questions(design: Encounter, cards: list[str], n: int) -> Iterator[Question]:
    for card, copies, deck in studies.near_decks(design, cards):
        name = design.cards[card].name or card
        cause = f"{'Adding' if copies > 0 else 'Removing'} one {name} helps most"
        question = change_question("deck", [design, deck], n, f"win_share.{HERO}", cause)
        yield question._replace(regions=above(0))


def _affordable(fights: float, most: int) -> int:
    return min(most, max(FEWEST_FIGHTS, int(round(fights, -1))))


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


def _best_play(solution: Solution | None, runner: StudyRunner, n: int) -> Section:
    if solution is None:
        return Section(
            "Best play", ["This encounter has too many positions to solve exactly here."]
        )
    gaps = studies.gap_table(solution, runner, n, tuple(BOTS))
    fights = [f"{len(runner.using(bot).play([solution.design], n, '')[0]):,}" for bot in BOTS]
    rows = [
        (bot, estimate_text("win_share", value, low, high), f"{max(0, 100 * gap):.1f}", count)
        for (bot, value, low, high, gap), count in zip(gaps.itertuples(), fights, strict=False)
    ]
    blocks: list[Block] = [
        f"A hero who always chose rightly, without seeing the order of the draw pile, would win "
        f"{solution.win_probability:.1%} of fights. That figure is exact. The wider the "
        "gaps between the bots, the more skill matters.",
        [chart(plots.bot_gaps, gaps, size=(9, 2.5))],
        TableBlock(
            pd.DataFrame(rows, columns=["bot", "wins", "points below best play", "fights"]),
            "The numbers",
            gaps,
        ),
    ]
    return Section("Best play", blocks)


def _health(results: Results) -> Section:
    matches = results.matches
    words = "The hero never wins."
    if not (wins := matches.loc[matches["winner"] == HERO, "health_left"]).empty:
        words = (
            f"A win leaves the hero {wins.mean():.1f} health on average, and {wins.min()} at worst."
        )
    return Section("Health left", [words, [chart(plots.health_left, matches, size=(9, 3))]])


def _cards(design: Encounter, results: Results) -> Section:
    use, deck = studies.card_use(results), design.heroes[design.hero].deck
    rows = [
        {
            "card": key,
            "copies": deck[key],
            "cost": design.cards[key].cost,
            "plays a fight": f"{plays:.1f}",
            "damage per energy": estimate_text("damage_per_energy", *rate),
            "text": " ".join(card_lines(design.cards[key])),
        }
        for key, plays, _, *rate in use.itertuples()
    ]
    blocks: list[Block] = [
        "Damage is the health that a card really took from the enemy. What Strength or Vulnerable "
        "adds counts for the hit, and not for the card that gave it.",
        [chart(plots.card_use, use, size=(9, 1.3 + 0.28 * len(use)))],
        TableBlock(pd.DataFrame(rows), data=use),
    ]
    return Section("Cards", blocks)


def _deck(changes: pd.DataFrame, n: int, untried: int) -> Section:
    # A short run's own mean would be a second value for the same figure.
    changes = changes.assign(after=changes["before"] + changes["change"])
    rows = [
        {
            "deck": f"{'add' if row['copies'] > 0 else 'remove'} {row['card']}",
            "measure": metric_label(row["metric"]),
            **{end: number_text(row["metric"], row[end]) for end in ("before", "after")},
            "change": change_text(row["metric"], *estimate_in(row, "change")),
        }
        for row in changes.to_dict("records")
    ]
    size = 4.7, 1.3 + 0.12 * len(changes)
    blocks: list[Block] = [
        f"Each other deck played the same {counted(n, 'fight')}, or more. Where a line crosses "
        "zero, the change may be luck. A card that is worth removing holds the deck back."
        + f" For the {counted(untried, 'other card')} in the file, use bf.studies.deck_changes."
        * bool(untried),
        [chart(plots.deck_changes, changes, m, size=size) for m in changes["metric"].unique()],
        TableBlock(pd.DataFrame(rows), "The numbers", changes),
    ]
    return Section("One card more, or fewer", blocks)
