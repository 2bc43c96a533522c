"""Finding the best style in a game for one player. Nobody adapts to it, so it needs no mix."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from battleforge.analysis.training.arena import Array
from battleforge.analysis.training.double_oracle import Budget, replies
from battleforge.analysis.training.matches import Matches, new_pairings
from battleforge.analysis.training.replies import Pool, merit


def solve(
    matches: Matches, starts: Sequence[Array], budget: Budget, rng: np.random.Generator
) -> list[Pool]:
    """Several learners set out from the first style, and then all are tried on the same seeds."""
    own, rules = starts
    pools = [Pool(own[:1], np.ones(1), 0.0), Pool(rules[:1], np.ones(1), 0.0)]
    learners = [(0, own[0])] * budget.learners
    found = replies(matches, pools, learners, 2 * budget.rounds * budget.reply, rng)
    styles = np.vstack([own, *(style for _, style in found)])
    seeds = max(1, budget.table // len(styles))
    amounts = [np.tile(styles, (seeds, 1)), np.zeros((seeds * len(styles), 0))]
    pairings = new_pairings(amounts, rng, per_seed=len(styles))
    (played,) = matches.together([partial(matches.play, pairings)])
    best = np.round(merit(played, 0).reshape(seeds, -1).mean(axis=0), 9).argmax()
    return [pools[0]._replace(amounts=styles[best, None]), pools[1]]
