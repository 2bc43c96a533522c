"""From what training found, by name, to the weights that the bots read."""

from collections.abc import Sequence

import numpy as np

from battleforge.cards.simulator.bots import buffers
from battleforge.cards.simulator.bots.buffers import Styles
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.encoder import Encoding
from battleforge.cards.simulator.encoding.layout import Array
from battleforge.core.styles import Trait

# `greedy`'s, in the order of `Styles.general`.
USUAL = {
    "own health": 1.0,
    "threat": 1.0,
    "kill": 0.5,
    "caution": 0.3,
    "deck quality": 0.6,
    "urgency": 0.3,
    "rest": 0.7,
    "pairs": 1.0,
    "skip": 0.0,
}
FACTOR_STEP, REST_STEP = 0.5, 0.15  # for a trait of 1
HEALTH_STEP = 0.15  # of what an enemy takes in a round
SIDES = ("hero", "enemy")
DRAFTING = ("take", "upgrade", "remove")
CARD_USES = (*DRAFTING, "each copy", "late", "play")


def changing_columns(encoding: Encoding) -> list[int]:
    """Those of the statuses that some effect or script can change."""
    given = {effect.stat or effect.type for effect in encoding.in_play.effects}
    given |= encoding.encounter._programs.sets()
    numbers = [codes.STRENGTH, codes.VULNERABLE, codes.WEAK]
    own = range(len(codes.COLUMNS), len(encoding.columns))
    return [column for column in (*numbers, *own) if encoding.columns[column] in given]


class StyleRows:
    def __init__(self, encoding: Encoding) -> None:
        design, cards = encoding.design, encoding.card_ids
        self._cards, self._enemies = cards, encoding.enemy_ids
        self._stats = [encoding.columns[column] for column in changing_columns(encoding)]
        floors = {*design.floors["kind"]}
        offered = [card for card, weight in zip(cards, design.rewards, strict=True) if weight]
        upgradable = [c for c, up in zip(cards, design.cards["upgrade"], strict=True) if up >= 0]
        by_use = {
            **dict.fromkeys(("take", "each copy", "late"), offered),
            "upgrade": upgradable * (codes.REST_FLOOR in floors),
            "remove": cards * (codes.REMOVE_FLOOR in floors),
            "play": [card for card in cards if encoding.encounter.cards[card].effects],
        }
        general = ["threat", "kill", "caution", "deck quality", "urgency"]
        general += ["rest"] * (codes.REST_FLOOR in floors) + ["pairs", "skip"] * bool(offered)
        self.traits: list[Trait] = [
            *((name,) for name in general),
            *(("enemy", enemy) for enemy in self._enemies if len(self._enemies) > 1),
            *((how, side, s) for how in ("stat", "extra") for side in SIDES for s in self._stats),
            *((use, card) for use, own in by_use.items() for card in own),
        ]

    def rows(self, amounts: Array, blow: float) -> Styles:
        """`amounts` is `[row, trait]`. `blow` is what a usual enemy takes in a round."""
        count, stats = len(amounts), (len(SIDES), len(self._stats), 2)
        styles = Styles(
            np.tile([*USUAL.values()], (count, 1)),
            np.ones((count, len(self._enemies))),
            np.zeros((count, *stats)),
            np.zeros((count, len(CARD_USES), len(self._cards))),
        )
        styles.stats[..., buffers.FACTOR] = 1
        for trait, amount in zip(self.traits, amounts.T, strict=True):
            self._set(styles, trait, amount, HEALTH_STEP * blow * amount)
        return styles

    def _set(self, styles: Styles, trait: Sequence[str], amount: Array, health: Array) -> None:
        # Rounded, so that no last digit differs between machines.
        factor = np.round(np.exp(FACTOR_STEP * amount), 6)
        match trait:
            case ["rest"]:
                styles.general[:, buffers.REST_BELOW] += REST_STEP * amount
            case ["skip"]:
                styles.general[:, buffers.SKIPPING] += health
            case [name]:
                styles.general[:, [*USUAL].index(name)] *= factor
            case ["enemy", enemy]:
                styles.enemies[:, self._enemies.index(enemy)] = factor
            case [how, side, stat]:
                own = styles.stats[:, SIDES.index(side), self._stats.index(stat)]
                own[:, int(how == "extra")] = health if how == "extra" else factor
            case [use, card]:
                styles.cards[:, CARD_USES.index(use), self._cards.index(card)] = health
