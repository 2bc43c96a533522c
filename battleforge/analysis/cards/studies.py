"""Questions about an encounter."""

from collections.abc import Iterator, Sequence
from itertools import product

import pandas as pd

from battleforge.analysis.engine import DEFAULT_BOT, require
from battleforge.analysis.progress import progress_bar
from battleforge.analysis.results import Results
from battleforge.analysis.simulation import DEFAULT_MATCHES, simulate
from battleforge.analysis.statistics import Estimate, estimate, paired_change, ratio
from battleforge.cards.bots import BOTS
from battleforge.cards.encounter import HERO, Encounter
from battleforge.cards.solver import Solution
from battleforge.core.protocols import Bot, Bots

_EXAMPLE = 'bf.load("jaw-worm")'


def card_use(results: Results) -> pd.DataFrame:
    """A row for each card in the deck: its `plays` in a fight, and its damage for each energy.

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
    encounter: Encounter, n: int = DEFAULT_MATCHES, seed: int = 0, bots: Bots = DEFAULT_BOT
) -> pd.DataFrame:
    """What one copy more (`copies` 1) or fewer (-1) of each card does to the hero.

    There is a row for each of those and for each of two metrics, the win share and the health
    left. Every deck plays the same seeds, and `change_low` and `change_high` bound the change.
    """
    require("deck_changes", encounter, Encounter, _EXAMPLE)

    def outcomes(design: Encounter, is_first: bool = False) -> dict[str, pd.Series]:
        matches = simulate(design, n, seed, bots, units=False, progress=is_first).matches
        return {
            f"win_share.{HERO}": matches["winner"] == HERO,
            "health_left": matches["health_left"],
        }

    before, decks, rows = outcomes(encounter, is_first=True), list(_near_decks(encounter)), []
    with progress_bar(n * len(decks), "Trying other decks") as bar:
        for card, step, changed in decks:
            for metric, after in outcomes(changed).items():
                change = paired_change(before[metric], after)
                rows.append((card, step, metric, before[metric].mean(), after.mean(), *change))
            bar.update(n)
    columns = ["card", "copies", "metric", "before", "after", "change", "change_low", "change_high"]
    return pd.DataFrame(rows, columns=columns)


def _near_decks(encounter: Encounter) -> Iterator[tuple[str, int, Encounter]]:
    deck, path = encounter.heroes[encounter.hero].deck, f"heroes.{encounter.hero}.deck"
    for card, step in product(encounter.cards, (1, -1)):
        changed = encounter.tweak({f"{path}.{card}": deck.get(card, 0) + step})
        if not changed.validate():  # else there is no such copy to remove, or it is the last card
            yield card, step, changed


def bot_gaps(
    solution: Solution, n: int = 200, seed: int = 0, bots: Sequence[Bot] = tuple(BOTS)
) -> pd.DataFrame:
    """How far each bot is from perfect. It takes `encounter.solve()`.

    A row has the bot's win share as `value`, `low` and `high`, and its `gap` below best play.
    """
    require("bot_gaps", solution, Solution, f"{_EXAMPLE}.solve()")
    best, rows = solution.win_probability, []
    for bot in [bots] if isinstance(bots, str) or callable(bots) else bots:
        results = simulate(solution.design, n, seed, bot, units=False)
        rows.append((results.bots[HERO], *estimate(results.matches["winner"] == HERO)))
    rows.append(("best play", *Estimate(best, best, best)))
    table = pd.DataFrame(rows, columns=["bot", *Estimate._fields]).set_index("bot")
    return table.assign(gap=best - table["value"])
