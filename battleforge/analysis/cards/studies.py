"""Questions about the cards of an encounter or a run."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import pandas as pd

from battleforge.analysis.arguments import one_or_many, require
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.results.results import Results
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.summary_text import distinct_titles
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.simulation import DEFAULT_MATCHES, checked_matches
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.intervals import Estimate, ratio
from battleforge.cards.exact.solver import Solution
from battleforge.cards.model.encounter import HERO, Encounter
from battleforge.cards.model.in_play import CardDesign, encounter_of
from battleforge.cards.model.run import CardRun
from battleforge.core.protocols import Bot, Bots, require_valid

_EXAMPLE = 'bf.load("jaw-worm")'


def require_cards(function: str, given: object) -> None:
    require(function, given, CardRun if isinstance(given, CardRun) else Encounter, _EXAMPLE)
    assert isinstance(given, CardDesign)
    require_valid(given)


def card_use(results: Results) -> pd.DataFrame:
    """A row for each card in play: its `plays` in a fight or a run, and its damage for each energy.

    `value`, `low` and `high` are that damage, and are missing for a card that costs nothing.
    Damage is the health that the card itself took, so Vulnerable counts for the hits after it.
    """
    require("card_use", results, Results, f"bf.simulate({_EXAMPLE})")
    rows = {
        card: {
            "plays": uses["plays"].mean(),
            "damage_dealt": uses["damage_dealt"].mean(),
            **ratio(uses["damage_dealt"], uses["energy_spent"])._asdict(),
        }
        for card, uses in results._detail("cards").groupby("card", observed=True)
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("card")


def deck_changes(
    encounter: CardDesign | Sequence[CardDesign],
    n: int = DEFAULT_MATCHES,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> pd.DataFrame:
    """What one copy more (`copies` 1) or fewer (-1) of each card does to the hero.

    There is a row for each of those and for each of two metrics, the win share and the health
    left. Every deck plays the same seeds, and `change_low` and `change_high` bound the change.

    In a run it changes the deck that the hero begins with, and `floor` is a third metric. For a
    list of fights or runs, the table has a first column, `design`.
    """
    designs = one_or_many(encounter)
    for design in designs:
        require_cards("deck_changes", design)
    runner = StudyRunner(seed, bots, executor, progress, allow_large)
    decks = sum(1 + len([*near_decks(design)]) for design in designs)
    runner.require_sensible("This study of decks", designs, decks, n)
    tables = [deck_table(design, runner, n) for design in designs]
    if isinstance(encounter, CardDesign):
        return tables[0]
    joined = pd.concat(tables, keys=distinct_titles(designs), names=["design"])
    return joined.reset_index("design").reset_index(drop=True)


def deck_table(
    design: CardDesign, runner: StudyRunner, n: int, cards: Iterable[str] | None = None
) -> pd.DataFrame:
    decks, rows = list(near_decks(design, cards)), []
    designs = [design, *(deck for *_, deck in decks)]
    before, *results_after = runner.play(designs, n, "Trying other decks")
    for (card, step, _), after in zip(decks, results_after, strict=True):
        for metric in filter(before.has, (f"win_share.{HERO}", "health_left", "floor")):
            means = (each.outcomes[metric].mean() for each in (before, after))
            rows.append((card, step, metric, *means, *before.change_to(after, metric)))
    columns = ["card", "copies", "metric", "before", "after", "change", "change_low", "change_high"]
    return pd.DataFrame(rows, columns=columns)


def near_decks(
    design: CardDesign, cards: Iterable[str] | None = None
) -> Iterator[tuple[str, int, CardDesign]]:
    encounter = encounter_of(design)
    deck, path = encounter.heroes[encounter.hero].deck, f"heroes.{encounter.hero}.deck"
    for card, step in product(encounter.cards if cards is None else cards, (1, -1)):
        changed = design.tweak({f"{path}.{card}": deck.get(card, 0) + step})
        if not changed.validate():  # else there is no such copy to remove, or it is the last card
            yield card, step, changed


def bot_gaps(
    solution: Solution,
    n: int = 200,
    seed: int = 0,
    bots: Sequence[Bot] = ("random", "greedy", "search"),
    *,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> pd.DataFrame:
    """How far each bot is from perfect. It takes `encounter.solve()`.

    A row has the bot's win share as `value`, `low` and `high`, and its `gap` below best play.
    """
    require("bot_gaps", solution, Solution, f"{_EXAMPLE}.solve()")
    runner, n = StudyRunner(seed, DEFAULT_BOT, executor, progress, allow_large), checked_matches(n)
    bots = [bots] if isinstance(bots, str) or callable(bots) else list(bots)
    runner.require_sensible_runs("This study of bots", [(bot, solution.design, n) for bot in bots])
    samples = [runner.using(bot).play([solution.design], n, "Trying each bot")[0] for bot in bots]
    return gap_table(solution, samples)


def gap_table(solution: Solution, samples: Iterable[Sample]) -> pd.DataFrame:
    best = solution.win_probability
    rows = [(each.bots[HERO], *each.estimate(f"win_share.{HERO}")) for each in samples]
    rows.append(("best play", *Estimate(best, best, best)))
    table = pd.DataFrame(rows, columns=["bot", *Estimate._fields]).set_index("bot")
    return table.assign(gap=best - table["value"])
