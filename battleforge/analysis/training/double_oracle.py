"""Growing a pool of styles for each team, and finding the mix that neither can take advantage of.

Best replies alone go round in circles. So each round adds some for each team to the other's mix,
plays them against every style so far, and solves that small game again.

A team has several learners, who each go on from their own styles and get an equal part of the mix.
With only one, the result would hang on what that one happened to discover, and so on the seed.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from battleforge.analysis.statistics.equilibrium import best_mix
from battleforge.analysis.training.arena import Array
from battleforge.analysis.training.matches import Matches, new_pairings
from battleforge.analysis.training.replies import (
    FIRST_STEP,
    REFINING_STEP,
    UNDECIDED_POINTS,
    Pool,
    best_reply,
    rounded,
    varied,
)

LEARNERS, ROUNDS, ROUNDS_FROM_A_POOL = 4, 4, 1
REPLY_MATCHES, TABLE_MATCHES = 2_000, 2_800  # for each reply, and for each round's new pairs
VARIETY = 0.18  # how far each trait strays from its style, from match to match
REDRAWS = 10
LEAST_SHARE = 0.04

Search = Callable[[], Array]  # a task for `Matches.together`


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

    @property
    def matches(self) -> int:
        """Where only one team learns, it has both teams' rounds."""
        return 2 * self.learners * self.rounds * self.reply + self.table


def solve(
    matches: Matches, starts: Sequence[Array], budget: Budget, rng: np.random.Generator
) -> list[Pool]:
    """`starts` has each team's first styles, as `[style, trait]`, with the likeliest first.

    The learners take the styles of a team in turn, so a style's number tells whose it is.
    """
    sides, count = [side for side in (0, 1) if starts[side].size], budget.learners
    # A behaviour cannot adapt, so against one there is no call to vary. The best style will do.
    parts, variety = (count, VARIETY) if len(sides) == 2 else (1, 0.0)
    rounds = budget.rounds * (2 // len(sides))
    sizes = [len(each) + rounds * count * bool(each.size) for each in starts]
    table = _Table(matches, starts, 2 * max(1, round(budget.table / np.prod(sizes) / 2)), variety)
    pools = table.solved(1, rng)
    for _ in range(rounds):
        learners = [
            (side, _next_start(pools[side], learner, count, is_mixed=len(sides) == 2))
            for side, learner in product(sides, range(count))
        ]
        for side, reply in replies(matches, pools, learners, budget.reply, rng):
            table.styles[side] = np.vstack([table.styles[side], reply])
        pools = table.solved(parts, rng)
    return [_commonest_first(pool) for pool in pools]


def _next_start(pool: Pool, learner: int, learners: int, is_mixed: bool) -> Array:
    """The middle of its part of the mix, or else its last style, or else the middle of the mix."""
    numbers = np.arange(len(pool.shares))
    is_own = numbers % learners == (len(numbers) + learner) % learners
    if is_mixed and (pool.shares * is_own).any():
        return _middle(pool._replace(shares=pool.shares * is_own))
    return np.asarray(pool.amounts[is_own][-1]) if is_own.any() else _middle(pool)


def _middle(pool: Pool) -> Array:
    return rounded(np.average(pool.amounts, axis=0, weights=pool.shares))


def replies(
    matches: Matches,
    pools: Sequence[Pool],
    starts: Sequence[tuple[int, Array]],
    budget: int,
    rng: np.random.Generator,
) -> list[tuple[int, Array]]:
    """One from each of these teams and styles, to the other team's mix."""
    sides, tasks = zip(*_searches(matches, pools, starts, budget, rng, FIRST_STEP), strict=True)
    return [*zip(sides, matches.together(tasks), strict=True)]


def fresh_searches(
    matches: Matches, pools: Sequence[Pool], budget: int, rng: np.random.Generator
) -> dict[int, Search]:
    """For a reply by each team that learns, from the middle of its own mix."""
    starts = [(side, _middle(pool)) for side, pool in enumerate(pools) if pool.amounts.size]
    step = REFINING_STEP if matches.has_one_player else FIRST_STEP
    return dict(_searches(matches, pools, starts, budget, rng, step))


def _searches(
    matches: Matches,
    pools: Sequence[Pool],
    starts: Sequence[tuple[int, Array]],
    budget: int,
    rng: np.random.Generator,
    step: float,
) -> Iterator[tuple[int, Search]]:
    for (side, start), own in zip(starts, rng.spawn(len(starts)), strict=True):
        work = partial(best_reply, side, pools[1 - side], start, budget, own, step)
        yield side, partial(matches.steered, work)


class _Table:
    """The points of each team, for every pair of styles."""

    def __init__(self, matches: Matches, starts: Sequence[Array], each: int, variety: float):
        self.styles, self._points = [*starts], dict[tuple[int, ...], Array]()
        self._matches, self._each, self._variety = matches, each, variety

    def solved(self, parts: int, rng: np.random.Generator) -> list[Pool]:
        pairs = [*product(*(range(len(own)) for own in self.styles))]
        self._play([pair for pair in pairs if pair not in self._points], rng)
        won = np.array([self._points[pair] for pair in pairs]).reshape(len(self.styles[0]), -1, 2)
        # One solution would lean on the luck of a few matches, and leave out styles as good.
        by_team = [
            np.round(rng.beta(own + 1, self._each - own + 1, (REDRAWS, *own.shape)), 4)
            for own in (won[..., 0], won[..., 1].T)
        ]
        mixes = [np.mean([best_mix(each, parts) for each in own], axis=0) for own in by_team]
        return [
            Pool(own, _without_rarities(mix), self._variety)
            for own, mix in zip(self.styles, mixes, strict=True)
        ]

    def _play(self, pairs: Sequence[tuple[int, ...]], rng: np.random.Generator) -> None:
        chosen = zip(self.styles, np.repeat(pairs, self._each, axis=0).T, strict=True)
        pairings = new_pairings([varied(own[at], rng, self._variety) for own, at in chosen], rng)
        (played,) = self._matches.together([partial(self._matches.play, pairings)])
        scored = np.column_stack([played.points(side, UNDECIDED_POINTS) for side in range(2)])
        self._points.update(zip(pairs, scored.reshape(-1, self._each, 2).sum(axis=1), strict=True))


def _without_rarities(shares: Array) -> Array:
    kept = np.where(shares >= min(LEAST_SHARE, shares.max()), np.round(shares, 3), 0)
    return np.asarray(kept / kept.sum())


def _commonest_first(pool: Pool) -> Pool:
    order = np.argsort(-pool.shares, kind="stable")[: np.count_nonzero(pool.shares)]
    return Pool(pool.amounts[order], pool.shares[order], pool.variety)
