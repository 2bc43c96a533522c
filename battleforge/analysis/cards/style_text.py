"""A trained way of playing cards, in words: how it differs from where training began."""

from collections.abc import Iterator, Sequence

import numpy as np

from battleforge.analysis.training.arena import Array, Played
from battleforge.analysis.training.habits import AS_GREEDY, habit_difference
from battleforge.cards.simulator.encoding.codes import FIGHT_FLOOR, NONE, REST_FLOOR
from battleforge.cards.simulator.encoding.encoder import Encoding
from battleforge.cards.simulator.playout import FLOOR_COLUMNS, Batch
from battleforge.core.text.words import listed

MOST_NAMED = 3


class Habits:
    """For each match: the copies taken of each card, the rests, and its plays in a round."""

    def __init__(self, encoding: Encoding) -> None:
        self._kinds = encoding.design.floors["kind"]
        self._names = [encoding.encounter.cards[key].name or key for key in encoding.card_ids]

    def of(self, batch: Batch) -> Array:
        chosen = batch.floors[..., FLOOR_COLUMNS.index("card")]
        is_reached = np.arange(len(self._kinds)) < batch.results["floor"][:, None]
        rewards = np.where(is_reached & (self._kinds == FIGHT_FLOOR), chosen, NONE)
        taken = (rewards[..., None] == np.arange(len(self._names))).sum(axis=1)
        rests = (is_reached & (self._kinds == REST_FLOOR) & (chosen == NONE)).sum(axis=1)
        plays = batch.cards[..., 0] / batch.results["rounds"].clip(1)[:, None]
        return np.column_stack([taken, rests, plays])

    def words(self, played: Played, usual: Played) -> str:
        pairs, cards = zip(played.habits.T, usual.habits.T, strict=True), len(self._names)
        change = np.array([habit_difference(own, theirs) for own, theirs in pairs])
        taken, (rests,), plays = np.split(change, [cards, cards + 1])
        parts = [*_more_and_less("takes", taken, self._names)]
        parts += [f"rests {'more' if rests > 0 else 'less'} often"] * bool(rests)
        parts += _more_and_less("plays", plays * (taken == 0), self._names)
        return "; ".join(parts) or AS_GREEDY


def _more_and_less(verb: str, changes: Array, names: Sequence[str]) -> Iterator[str]:
    for sign, word in ((1, "more"), (-1, "less")):
        order = np.argsort(-sign * changes, kind="stable")[:MOST_NAMED]
        if named := [names[card] for card in order if sign * changes[card] > 0]:
            yield f"{verb} {listed(named)} {word} often"
