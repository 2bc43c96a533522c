"""Growing a pool of styles for each team, and finding the mix that neither can take advantage of.

Best replies alone go round in circles. So each round adds one for each team to the other's mix,
plays it against every style so far, and solves that small game again.
"""

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from battleforge.analysis.statistics.equilibrium import best_mix
from battleforge.analysis.training.arena import Array
from battleforge.analysis.training.matches import Matches, new_pairings
from battleforge.analysis.training.replies import (
    UNDECIDED_POINTS,
    Pool,
    best_reply,
    rounded,
    varied,
)

ROUNDS, ROUNDS_FROM_A_POOL = 6, 2
REPLY_MATCHES, PAIR_MATCHES = 3_000, 160
REDRAWS = 12
LEAST_SHARE = 0.03


class Budget(NamedTuple):
    rounds: int
    reply: int  # matches for each
    pair: int  # and for each two styles

    @classmethod
    def of(cls, effort: float, has_pool: bool) -> "Budget":
        """More effort goes partly into more styles, and partly into better ones."""
        usual = ROUNDS_FROM_A_POOL if has_pool else ROUNDS
        rounds = max(1, round(usual * effort ** (1 / 3)))
        growth = rounds / usual
        reply, pair = REPLY_MATCHES * effort / growth, PAIR_MATCHES * effort / growth**2
        return cls(rounds, max(4, round(reply)), 2 * max(1, round(pair / 2)))

    def matches(self, styles: Sequence[int], learners: Sequence[bool]) -> int:
        sizes = [
            count + self.rounds * learns for count, learns in zip(styles, learners, strict=True)
        ]
        return self.rounds * self.reply * sum(learners) + sizes[0] * sizes[1] * self.pair


def solve(
    matches: Matches, starts: Sequence[Array], budget: Budget, rng: np.random.Generator
) -> list[Pool]:
    """`starts` has each team's first styles, as `[style, trait]`."""
    styles, points = [*starts], dict[tuple[int, ...], Array]()
    learners = [side for side, each in enumerate(starts) if each.shape[1]]
    pools = _solved(matches, styles, points, budget.pair, rng)
    for _ in range(budget.rounds):
        for side, reply in replies(matches, pools, learners, budget.reply, rng).items():
            styles[side] = np.vstack([styles[side], reply])
        pools = _solved(matches, styles, points, budget.pair, rng)
    return [Pool(each.amounts[each.shares > 0], each.shares[each.shares > 0]) for each in pools]


def replies(
    matches: Matches,
    pools: Sequence[Pool],
    sides: Sequence[int],
    budget: int,
    rng: np.random.Generator,
) -> dict[int, Array]:
    """For each of these teams, to the other's mix. Each starts from the middle of its own."""
    tasks = [
        partial(best_reply, matches, side, pools[1 - side], _middle(pools[side]), budget, own)
        for side, own in zip(sides, rng.spawn(len(sides)), strict=True)
    ]
    return dict(zip(sides, matches.together(tasks), strict=True))


def _middle(pool: Pool) -> Array:
    return rounded((pool.shares[:, None] * pool.amounts).sum(axis=0))


def _solved(
    matches: Matches,
    styles: Sequence[Array],
    points: dict[tuple[int, ...], Array],
    each: int,
    rng: np.random.Generator,
) -> list[Pool]:
    """It adds the pairs that have not met to `points`, which has each team's."""
    pairs = [*product(*(range(len(own)) for own in styles))]
    new = [pair for pair in pairs if pair not in points]
    chosen = np.repeat(new, each, axis=0).T
    pairings = new_pairings(
        [varied(own[at], rng) for own, at in zip(styles, chosen, strict=True)], rng
    )
    (played,) = matches.together([partial(matches.play, pairings)])
    scored = np.column_stack([played.points(side, UNDECIDED_POINTS) for side in range(2)])
    points.update(zip(new, scored.reshape(-1, each, 2).sum(axis=1), strict=True))
    won = np.array([points[pair] for pair in pairs]).reshape(len(styles[0]), -1, 2)
    # One solution would lean on the luck of a few matches, and leave out styles that are as good.
    by_team = [
        np.round(rng.beta(own + 1, each - own + 1, (REDRAWS, *own.shape)), 4)
        for own in (won[..., 0], won[..., 1].T)
    ]
    return [
        Pool(own, _without_rarities(np.mean([best_mix(table) for table in tables], axis=0)))
        for own, tables in zip(styles, by_team, strict=True)
    ]


def _without_rarities(shares: Array) -> Array:
    kept = np.where(shares >= min(LEAST_SHARE, shares.max()), np.round(shares, 3), 0)
    return np.asarray(kept / kept.sum())
