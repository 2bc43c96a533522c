"""The sections that the reports of an encounter and of a run both have."""

from collections.abc import Iterator, Sequence

import pandas as pd

from battleforge.analysis.cards import causes, endless, studies
from battleforge.analysis.cards.gifts import WINS
from battleforge.analysis.findings.findings import Finding, Question
from battleforge.analysis.findings.questions import change_question, undecided_question
from battleforge.analysis.results.results import Results
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import estimate_in
from battleforge.analysis.results.summary_text import (
    bot_text,
    change_text,
    estimate_text,
    metric_label,
    number_text,
)
from battleforge.analysis.statistics.claims import above
from battleforge.analysis.statistics.intervals import Estimate, estimate
from battleforge.analysis.studies.sensitivity import default_metric, is_quirk
from battleforge.cards.model.in_play import CardDesign, encounter_of
from battleforge.cards.text.descriptions import card_lines, cost_text
from battleforge.core.text.words import counted, listed
from battleforge.reports.cards import plots
from battleforge.reports.page.blocks import Block, Section, TableBlock, chart, study_table
from battleforge.reports.page.context import ReportContext

DECK_SECONDS, FEWEST_FIGHTS, MOST_FIGHTS = 2, 10, 1_000
THIN_DECKS_SHARE, FEWEST_THIN_DECKS = 1 / 25, 20
MOST_ENDLESS_FINDINGS = 2  # of one kind
_CURES = {
    causes.COMBINATION: "Make one of its cards exhaust, or cost more than the others give back.",
    causes.TRIGGER_LOOP: "Give one of them a condition, or let its effects happen fewer times.",
    causes.GROWTH: "Add fewer, or let the new cards be fleeting or exhaust.",
}


def undecided(sample: Sample) -> Question:
    advice = "If they can block for ever, let the enemy grow stronger as the rounds pass."
    return undecided_question(sample)._replace(advice=advice)


def card_section(results: Results) -> Section:
    design: CardDesign = results.design  # type: ignore[assignment]
    encounter, use = encounter_of(design), studies.card_use(results)
    deck = encounter.heroes[encounter.hero].deck
    rows = [
        {
            "card": encounter.cards[key].name or key,
            "copies": deck.get(key) or "",
            "cost": cost_text(encounter.cards[key]),
            f"plays a {'fight' if design is encounter else 'run'}": f"{plays:.1f}",
            "damage per energy": estimate_text("damage_per_energy", *rate),
            "text": " ".join(card_lines(encounter.cards[key], encounter)),
        }
        for key, plays, _, *rate in use.itertuples()
    ]
    hitting = use[use["value"] > 0] if (use["value"] > 0).any() else use
    hitting = hitting.rename(index=lambda key: encounter.cards[key].name or key)
    blocks: list[Block] = [
        "Damage is the health that enemies really lost while a card was played. What Strength or "
        "Vulnerable adds counts for the hit, and not for the card that gave it."
        + " What a status does later counts for no card."
        * bool(encounter.triggers),
        [chart(plots.card_use, hitting, size=(9, 1.3 + 0.28 * len(hitting)))],
        TableBlock(pd.DataFrame(rows), data=use),
    ]
    return Section("Cards", blocks)


def deck_section(
    context: ReportContext, cards: Sequence[str], untried: int
) -> tuple[Section, list[Question]]:
    design, sample = context.sample.design, context.sample
    fights = context.runner.affordable(sample, DECK_SECONDS) / (2 * len(cards))
    n = min(len(sample), MOST_FIGHTS, max(FEWEST_FIGHTS, int(round(fights, -1))))
    changes = studies.deck_table(design, context.runner, n, cards)
    # A short run's own mean would be a second value for the same figure.
    changes = changes.assign(after=changes["before"] + changes["change"])
    names = {card: encounter_of(design).cards[card].name or card for card in cards}
    named = changes.assign(card=changes["card"].map(names))
    rows = [
        {
            "deck": f"{'add' if row['copies'] > 0 else 'remove'} {row['card']}",
            "measure": metric_label(row["metric"]),
            **{end: number_text(row["metric"], row[end]) for end in ("before", "after")},
            "change": change_text(row["metric"], *estimate_in(row, "change")),
        }
        for row in named.to_dict("records")
    ]
    metric = default_metric(sample)
    quirks = [card for card in cards if _is_quirk(changes, card, metric)]
    charted = dict.fromkeys((metric, "health_left"))  # a certain win would give an empty chart
    size = 4.7 if len(charted) > 1 else 7, 1.3 + 0.24 * (changes["metric"] == WINS).sum()
    blocks: list[Block] = [
        f"Each other starting deck played the same {counted(n, 'match', 'matches')}, or more. "
        "Where a line crosses zero, the change may be luck. A card that is worth removing holds "
        "the deck back."
        + f" One more and one fewer push the same way for {listed(map(names.get, quirks))}, so "
        "that is down to the deck's size or the bot's habits."
        * bool(quirks)
        + f" For the {counted(untried, 'other card')} in the file, use bf.studies.deck_changes."
        * bool(untried),
        [chart(plots.deck_changes, named, each, size=size) for each in charted],
        TableBlock(pd.DataFrame(rows), "The numbers", changes),
    ]
    steady = {card: name for card, name in names.items() if card not in quirks}
    questions = [*_deck_questions(design, steady, n, metric)]
    return Section("One card more, or fewer", blocks), questions


def _is_quirk(changes: pd.DataFrame, card: str, metric: str) -> bool:
    rows = changes[(changes["card"] == card) & (changes["metric"] == metric)].to_dict("records")
    return len(rows) == 2 and is_quirk(*(estimate_in(row, "change") for row in rows))


def _deck_questions(
    design: CardDesign, names: dict[str, str], n: int, metric: str
) -> Iterator[Question]:
    for card, copies, deck in studies.near_decks(design, names):
        change = f"{'adding' if copies > 0 else 'removing'} one {names[card]}"
        cause = f"Of the starting decks tried, {change} helps most"
        yield change_question("deck", [design, deck], n, metric, cause)._replace(regions=above(0))


def endless_section(context: ReportContext) -> tuple[Section, list[Finding]]:
    """It looks in the matches of every band."""
    others = ((sample, context.runner_of(band)) for band, sample in context.by_band.items())
    played = [(context.sample, context.runner)]
    played += [(sample, runner) for sample, runner in others if runner is not context.runner]
    decks = max(FEWEST_THIN_DECKS, int(THIN_DECKS_SHARE * len(context.sample)))
    done, title = endless.search(played, decks), "Endless combinations"
    if not done.found:
        words = "No band's matches reached a limit, and no thin deck looped."
        return Section(title, [f"{words} {done.note}"]), []
    table = endless.endless_table(context.sample, context.runner, done)
    blocks: list[Block] = [
        f"Only a limit of the rules stops each of these. {done.note} To watch one, call "
        "bf.play(bf.studies.endless(design).replay(0)).",
        study_table(table),
    ]
    # A loop that gains nothing, and that no bot has met, harms nobody yet.
    harmful = [each for each in done.found if each.sample or each.cause.gains != causes.NOTHING]
    by_kind = ([each for each in harmful if each.cause.kind == kind] for kind in causes.LIMITS)
    told = (found for alike in by_kind for found in alike[:MOST_ENDLESS_FINDINGS])
    return Section(title, blocks), [*map(endless_finding, told)]


def endless_finding(found: endless.Found) -> Finding:
    kind, _, text, gains = found.cause
    headline = {
        causes.COMBINATION: f"There is an endless combination, {text}",
        causes.TRIGGER_LOOP: f"A loop of triggers leaves fights undecided, through {text}",
        causes.GROWTH: f"The deck grows without end, by {text}",
    }[kind]
    opening = f"each time round gains {gains}, and " * bool(gains)
    rest = f"{opening}only the limit of {causes.LIMITS[kind]} stops it."
    if (sample := found.sample) is None:
        share, where = Estimate(), f"It takes {found.where}."
    else:
        share, bot = estimate(endless.at_limit(kind, sample)), bot_text(sample.bots, sample.design)
        where = f"{estimate_text(WINS, *share)} of the matches of {bot} reach that limit."
    return Finding(f"{headline}: {rest} {where}", share, advice=_CURES[kind])
