"""Growing a pool of styles for each team, and finding the mix that neither can take advantage of.

Best replies alone go round in circles. So each round adds some for each team to the other's mix,
plays them against every style so far, and solves that small game again.

A team has several learners, who each go on from their own styles and get an equal part of the mix.
With only one, the result would hang on what that one happened to discover, and so on the seed.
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

LEARNERS, ROUNDS, ROUNDS_FROM_A_POOL = 4, 4, 1
REPLY_MATCHES, TABLE_MATCHES = 2_000, 2_800  # for each reply, and for each round's new pairs
REDRAWS = 10
LEAST_SHARE = 0.04


class Budget(NamedTuple):
    learners: int
    rounds: int
    reply: int  # matches for each
    table: int  # and for all the pairs of styles

    @classmethod
    def of(cls, effort: float, has_pool: bool) -> "Budget":
        """More effort goes partly into more styles, and partly into better ones."""
        usual, growth = ROUNDS_FROM_A_POOL if has_pool else ROUNDS, effort**0.25
        learners, rounds = max(1, round(LEARNERS * growth)), max(1, round(usual * growth))
        reply = REPLY_MATCHES * effort * LEARNERS * usual / (learners * rounds)
        table = TABLE_MATCHES * effort * (usual + has_pool)
        return cls(learners, rounds, max(4, round(reply)), round(table))

    def matches(self, teams: int) -> int:
        return teams * self.learners * self.rounds * self.reply + self.table


def solve(
    matches: Matches, starts: Sequence[Array], budget: Budget, rng: np.random.Generator
) -> list[Pool]:
    """`starts` has each team's first styles, as `[style, trait]`, with the likeliest first.

    The learners take the styles of a team in turn, so a style's number tells whose it is.
    """
    sides, count = [side for side in (0, 1) if starts[side].size], budget.learners
    styles, points = [*starts], dict[tuple[int, ...], Array]()
    sizes = [len(each) + budget.rounds * count * bool(each.size) for each in starts]
    each = 2 * max(1, round(budget.table / (sizes[0] * sizes[1]) / 2))
    parts = count if len(sides) == 2 else 1  # against a behaviour, the best style is the answer
    pools = _solved(matches, styles, points, each, 1, rng)
    for _ in range(budget.rounds):
        learners = [
            (side, _middle(pools[side], (len(styles[side]) + learner) % count, count))
            for side, learner in product(sides, range(count))
        ]
        for side, reply in replies(matches, pools, learners, budget.reply, rng):
            styles[side] = np.vstack([styles[side], reply])
        pools = _solved(matches, styles, points, each, parts, rng)
    return [_commonest_first(pool) for pool in pools]


def _middle(pool: Pool, learner: int = 0, learners: int = 1) -> Array:
    """Of one learner's styles, or of all if it has none in the mix."""
    shares = pool.shares * (np.arange(len(pool.shares)) % learners == learner)
    return rounded(
        np.average(pool.amounts, axis=0, weights=shares if shares.any() else pool.shares)
    )


def replies(
    matches: Matches,
    pools: Sequence[Pool],
    starts: Sequence[tuple[int, Array]],
    budget: int,
    rng: np.random.Generator,
) -> list[tuple[int, Array]]:
    """One from each of these teams and styles, to the other team's mix."""
    tasks = [
        partial(best_reply, matches, side, pools[1 - side], start, budget, own)
        for (side, start), own in zip(starts, rng.spawn(len(starts)), strict=True)
    ]
    return [*zip((side for side, _ in starts), matches.together(tasks), strict=True)]


def fresh_replies(
    matches: Matches, pools: Sequence[Pool], budget: int, rng: np.random.Generator
) -> dict[int, Array]:
    """For each team that learns, from the middle of its own mix."""
    starts = [(side, _middle(pool)) for side, pool in enumerate(pools) if pool.amounts.size]
    return dict(replies(matches, pools, starts, budget, rng))


def _solved(
    matches: Matches,
    styles: Sequence[Array],
    points: dict[tuple[int, ...], Array],
    each: int,
    parts: int,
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
        Pool(own, _without_rarities(np.mean([best_mix(table, parts) for table in tables], axis=0)))
        for own, tables in zip(styles, by_team, strict=True)
    ]


def _without_rarities(shares: Array) -> Array:
    kept = np.where(shares >= min(LEAST_SHARE, shares.max()), np.round(shares, 3), 0)
    return np.asarray(kept / kept.sum())


def _commonest_first(pool: Pool) -> Pool:
    order = np.argsort(-pool.shares, kind="stable")[: np.count_nonzero(pool.shares)]
    return Pool(pool.amounts[order], pool.shares[order])
