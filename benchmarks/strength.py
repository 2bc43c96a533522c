"""How well `greedy` plays against the plain bot, and how its own matches end."""

from itertools import islice

import battleforge as bf
from battleforge.tactics.scenario import Scenario
from benchmarks.designs import generated
from tests.support import plain_bot

BUNDLED = ("clearing", "ford", "ambush", "shrine", "old-keep")


def share_against_plain(scenario: Scenario, n: int) -> float:
    """The share of all matches that `greedy` wins, over `n` on each side."""
    wins = 0
    for own, other in (scenario.team_ids, scenario.team_ids[::-1]):
        results = bf.simulate(scenario, n, 1, {other: plain_bot}, progress=False)
        wins += int((results.matches["winner"] == own).sum())
    return wins / (2 * n)


if __name__ == "__main__":
    for name in BUNDLED:
        design = bf.load(name)
        print(bf.simulate(design, 20_000, 1, units=False, progress=False))
        print(f"greedy against the plain bot: {share_against_plain(design, 200):.1%}\n")
    shares = [share_against_plain(design, 10) for design in islice(generated(seed=2), 40)]
    print(f"greedy against the plain bot on 40 generated designs: {sum(shares) / len(shares):.1%}")
