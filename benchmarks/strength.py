"""How well `greedy` plays against the plain bot, and how its own matches end."""

from functools import partial
from itertools import islice

import battleforge as bf
from battleforge.tactics.scenario import Scenario
from benchmarks.designs import STRONG_EFFECTS, generated, with_ability, with_missiles
from tests.support import plain_bot

BUNDLED = ("clearing", "ford", "ambush", "shrine", "old-keep", "ruins", "frost-gate")


def share_against_plain(scenario: Scenario, n: int) -> float:
    """The share of all matches that `greedy` wins, over `n` on each side."""
    wins = 0
    for own, other in (scenario.team_ids, scenario.team_ids[::-1]):
        results = bf.simulate(scenario, n, 1, {other: plain_bot}, progress=False)
        wins += int((results.matches["winner"] == own).sum())
    return wins / (2 * n)


def first_team_share(designs: list[Scenario], n: int) -> float:
    """Of the decided matches, over `n` on each design."""
    wins = decided = 0
    for design in designs:
        winners = bf.simulate(design, n, 1, units=False, progress=False).matches["winner"]
        wins, decided = wins + (winners == design.team_ids[0]).sum(), decided + winners.count()
    return wins / decided


def edges() -> None:
    """What it is worth to be the only team with something, on symmetric maps."""
    gifts = {name: partial(with_ability, effect=each) for name, each in STRONG_EFFECTS.items()}
    maps = list(islice(generated(seed=6), 40))
    for name, give in {"missile weapons": with_missiles, **gifts}.items():
        clearing = first_team_share([give(bf.load("clearing"))], 2_000)
        others = first_team_share([*map(give, maps)], 100)
        print(f"{name}: {clearing:.0%} on clearing, {others:.0%} on 40 generated designs")


if __name__ == "__main__":
    for name in BUNDLED:
        design = bf.load(name)
        print(bf.simulate(design, 20_000, 1, units=False, progress=False))
        print(f"greedy against the plain bot: {share_against_plain(design, 200):.1%}\n")
    shares = [share_against_plain(design, 10) for design in islice(generated(seed=2), 40)]
    print(f"greedy against the plain bot on 40 generated designs: {sum(shares) / len(shares):.1%}")
    edges()
