"""How fast and how well the five example catalogs are played and counted."""

from functools import partial
from itertools import product
from statistics import median

import battleforge as bf
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.odds.staging import ATTACKER, Fighter, staged
from battleforge.tactics.rules.legality import attacks_in_reach
from benchmarks.examples import EXAMPLES, enlarged, example_battle, with_other_teams
from benchmarks.rates import rate, side_by_side
from benchmarks.waits import seconds
from tests.support import plain_bot

TEAMS, MATCHES = 20, 50  # for each catalog, and for each of those on each side
FIRST_TEAM = 100  # the bot's weights were fitted on lower seeds


def greedy_speed() -> None:
    designs = [bf.load("clearing"), *map(example_battle, EXAMPLES)]
    rates = side_by_side(*(rate(design, "greedy", 2_000) for design in designs))
    for design, (speed, ratio) in zip(designs, rates, strict=True):
        print(f"greedy on {design.id}: {speed:,.0f} actions/s, {ratio:.2f} of the first")


def slowest_odds(catalog: Catalog) -> float:
    """Of any attack between two unhurt units, on any one terrain, from 1 or 2 tiles."""
    ground, times = catalog.passable, []
    for one, other, terrain, gap in product(catalog.archetypes, catalog.archetypes, ground, (1, 2)):
        match = staged(catalog, Fighter(one, terrain), Fighter(other, terrain), gap)
        for attack in attacks_in_reach(match, match.unit(ATTACKER)):
            times.append(median(seconds(partial(match.odds, attack)) for _ in range(3)))
    return max(times)


def exact_speed() -> None:
    bf.exact.duels(bf.load(EXAMPLES[0]))  # which may have to compile
    for catalog in map(bf.load, EXAMPLES):
        duels = partial(bf.exact.duels, enlarged(catalog, 30))
        table, time = duels(), median(seconds(duels) for _ in range(3))
        print(
            f"{catalog.id}: the slowest odds take {1000 * slowest_odds(catalog):.1f} ms; the "
            f"{len(table):,} duels of 30 archetypes take {time:.1f} s, "
            f"and {(~table['is_exact']).sum()} are sampled"
        )


def against_the_plain_bot() -> None:
    for battle in map(example_battle, EXAMPLES):
        shares, wins, decided = [], 0, 0
        for design in (with_other_teams(battle, FIRST_TEAM + each) for each in range(TEAMS)):
            won = [
                winner != plain
                for seed, plain in enumerate(design.teams)
                for winner in bf.simulate(design, MATCHES, seed, {plain: plain_bot}, progress=False)
                .matches["winner"]
                .dropna()
            ]
            wins, decided = wins + sum(won), decided + len(won)
            shares.append(sum(won) / len(won))
        print(
            f"{battle.catalog.id}: greedy wins {wins / decided:.1%} of {decided} decided matches, "
            f"out of {2 * TEAMS * MATCHES}; {min(shares):.0%} with its worst team"
        )


if __name__ == "__main__":
    greedy_speed()
    exact_speed()
    against_the_plain_bot()
