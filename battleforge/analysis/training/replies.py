"""Finding the style that does best against another team's mix, with CMA-ES."""

import math
from typing import NamedTuple

import numpy as np

from battleforge.analysis.training.arena import Array, Played
from battleforge.analysis.training.matches import Matches, new_pairings
from battleforge.core.styles import picked

FIRST_STEP = 0.7
REFINING_STEP = 0.25  # from a style that is good already, and that no rival can exploit
FARTHEST = 3.0  # that a trait may be from `greedy`'s
GRID = 64  # amounts are rounded to this, so that no last digit differs between machines
GENERATIONS = 0.2  # for the square root of the matches
# Less than a half, or a style that never risks a fight would score as well as any.
UNDECIDED_POINTS = 0.35
LEAD_POINTS = 0.3  # tells a near miss from a rout, where wins alone would be all alike
# In a game for one player, candidates share their luck, so fewer of them tell as much.
PER_SEED, ONE_PLAYER_GENERATIONS = 16, 0.5


class Pool(NamedTuple):
    """One team's styles."""

    amounts: Array  # [style, trait]
    shares: Array
    variety: float

    def drawn(self, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """A style for each match, and how it is played there. Each begins as often as not."""
        pairs = -(-count // 2)
        chosen = picked(self.shares, rng.permutation(pairs) / pairs + rng.random() / pairs)
        chosen = np.repeat(chosen, 2)[:count]
        return chosen, varied(self.amounts[chosen], rng, self.variety)


def varied(amounts: Array, rng: np.random.Generator, variety: float) -> Array:
    return rounded(amounts + variety * math.sqrt(3) * rng.uniform(-1, 1, amounts.shape))


def rounded(amounts: Array) -> Array:
    return np.asarray(np.round(np.clip(amounts, -FARTHEST, FARTHEST) * GRID) / GRID)


def in_order(side: int, own: Array, rival: Array) -> list[Array]:
    return [rival, own] if side else [own, rival]


def merit(played: Played, side: int) -> Array:
    """What training tries to raise, in each match."""
    return played.points(side, UNDECIDED_POINTS) + LEAD_POINTS * played.lead * (1 - 2 * side)


def best_reply(
    side: int,
    rival: Pool,
    start: Array,
    budget: int,
    rng: np.random.Generator,
    step: float,
    matches: Matches,
) -> Array:
    """Each candidate plays just one match: with so much luck, many rough tries say the most."""
    from cmaes import SepCMA

    per_seed, pace = (
        (PER_SEED, ONE_PLAYER_GENERATIONS) if matches.has_one_player else (1, GENERATIONS)
    )
    generations = max(1, round(pace * math.sqrt(budget)))
    size = 2 * max(2, budget // generations // 2)
    optimiser = SepCMA(start.copy(), step, seed=rng.integers(2**32), population_size=size)
    for _ in range(generations):
        tried = np.array([optimiser.ask() for _ in range(size)])
        rivals, theirs = rival.drawn(size, rng)
        pairings = new_pairings(in_order(side, rounded(tried), theirs), rng, per_seed=per_seed)
        points = merit(matches.play(pairings), side)
        # A candidate is not to blame for its luck, for its rival, or for who began.
        if matches.has_one_player:
            groups = np.arange(size) // per_seed
            usual = np.bincount(groups, points) / np.bincount(groups)
        else:
            groups = 2 * rivals + pairings.turns
            usual = (np.bincount(groups, points) + 4 * points.mean()) / (np.bincount(groups) + 4)
        costs = usual[groups] - points
        optimiser.tell([*zip(tried, np.round(costs, 9).tolist(), strict=True)])
    return rounded(optimiser.mean)
