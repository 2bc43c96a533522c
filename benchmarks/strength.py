"""How well `greedy` plays against the plain bot, and `search` against `greedy`."""

from functools import partial
from itertools import islice

import battleforge as bf
from battleforge.tactics.model.scenario import Scenario
from benchmarks.designs import (
    BUNDLED,
    STRONG_EFFECTS,
    generated,
    inventions,
    skirmishes,
    with_ability,
    with_missiles,
)
from tests.support import plain_bot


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


def duel(designs: list[Scenario], bot: str, rival: str, n: int) -> float:
    """`bot`'s share of the decided matches, over `n` on each side of each design."""
    wins = decided = 0
    for seed, design in enumerate(designs, 1):
        for own, other in (design.team_ids, design.team_ids[::-1]):
            bots = {own: bot, other: rival}
            winners = bf.simulate(design, n, seed, bots, progress=False).matches["winner"]
            wins, decided = wins + (winners == own).sum(), decided + winners.count()
    return wins / decided


def search() -> None:
    shares = {name: duel([bf.load(name)], "search", "greedy", 200) for name in BUNDLED}
    for name, share in shares.items():
        print(bf.simulate(bf.load(name), 400, 1, "search", units=False, progress=False))
        print(f"search against greedy: {share:.1%}\n")
    print(f"On average: {sum(shares.values()) / len(shares):.1%}")
    unseen = {
        each.__name__: list(islice(each(3), 50)) for each in (generated, skirmishes, inventions)
    }
    for name, designs in unseen.items():
        print(f"search against greedy on 50 {name}: {duel(designs, 'search', 'greedy', 4):.1%}")
    mixed = [design for designs in unseen.values() for design in designs]
    for budget in (40, 150, 600):
        over_greedy = duel(mixed, f"search:{budget}", "greedy", 2)
        over_less = duel(mixed, f"search:{budget}", f"search:{budget // 4}", 2)
        print(
            f"search:{budget}: {over_greedy:.1%} against greedy, {over_less:.1%} against a quarter"
        )


if __name__ == "__main__":
    for name in BUNDLED:
        design = bf.load(name)
        print(bf.simulate(design, 20_000, 1, units=False, progress=False))
        print(f"greedy against the plain bot: {share_against_plain(design, 200):.1%}\n")
    shares = [share_against_plain(design, 10) for design in islice(generated(seed=2), 40)]
    print(f"greedy against the plain bot on 40 generated designs: {sum(shares) / len(shares):.1%}")
    edges()
    search()
