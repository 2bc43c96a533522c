"""A way of building in plain words, from what it is seen to do that `greedy` does not."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean

from battleforge.analysis.training.arena import Array, Played
from battleforge.analysis.training.habits import AS_GREEDY, habit_difference
from battleforge.core.text.words import listed
from battleforge.raid.actions import Buy, Remove
from battleforge.raid.dungeon import Dungeon
from battleforge.raid.match import Game

MOST_PIECES = 2  # in a phrase
HARDLY_ANY = 0.1  # purchases in a campaign
LEAST_SPREAD = 1.0  # in purchases, removals or raids' rewards, so that one more is worth telling
_GENERAL = (
    ("keeps gold in hand", "spends its gold sooner"),
    ("replaces more of what it has built", "replaces less of what it has built"),
)


class Habits:
    """The columns are the general habits, and then the purchases of each thing."""

    def __init__(self, dungeon: Dungeon) -> None:
        self._dungeon, for_sale = dungeon, dungeon._ruleset.for_sale
        self._names = {(kind, each.id): each.name for kind in for_sale for each in for_sale[kind]}
        self.count = len(_GENERAL) + len(self._names)

    def of(self, game: Game) -> list[float]:
        unspent = fmean(raid.gold - raid.gold_change for raid in game.raids)
        bought = Counter((each.place, each.piece) for each in game.history if isinstance(each, Buy))
        return [
            unspent / max(1, self._dungeon.economy.base_reward),
            sum(isinstance(each, Remove) for each in game.history),
            *(bought[piece] for piece in self._names),
        ]

    def words(self, played: Played, usual: Played) -> str:
        return "; ".join(self._phrases(played.habits.T, usual.habits.T)) or AS_GREEDY

    def _phrases(self, own: Array, usual: Array) -> Iterator[str]:
        sizes = [habit_difference(*both, LEAST_SPREAD) for both in zip(own, usual, strict=True)]
        yield from (
            phrases[size < 0] for phrases, size in zip(_GENERAL, sizes, strict=False) if size
        )
        skipped = len(_GENERAL)
        pieces = zip(sizes[skipped:], own[skipped:].mean(axis=1), self._names.values(), strict=True)
        names: dict[str, list[str]] = {"favours": [], "does without": [], "spends less on": []}
        for size, bought, name in sorted(pieces, key=lambda piece: -abs(piece[0])):
            if size:
                less = "does without" if bought < HARDLY_ANY else "spends less on"
                names["favours" if size > 0 else less].append(name)
        yield from (f"{verb} {listed(own[:MOST_PIECES])}" for verb, own in names.items() if own)
