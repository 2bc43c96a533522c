"""How fast `bf.simulate` is, tables included, beside OpenSpiel."""

from functools import partial
from multiprocessing import get_context

import battleforge as bf
from battleforge.tactics.model.scenario import Scenario
from benchmarks import peers, waits
from benchmarks.designs import BUNDLED
from benchmarks.rates import rate, side_by_side
from benchmarks.waits import REPEATS, seconds


def against_open_spiel(clearing: Scenario) -> None:
    _, length = peers.played_by_bots()
    rates = {
        "OpenSpiel, RandomRolloutEvaluator": partial(peers.rollout_rate, length),
        "OpenSpiel, evaluate_bots": lambda: peers.played_by_bots()[0],
        "random on clearing": rate(clearing, "random", 4_000),
        "greedy on clearing": rate(clearing, "greedy", 4_000),
    }
    for label, (speed, ratio) in zip(rates, side_by_side(*rates.values()), strict=True):
        print(f"{label}: {speed:,.0f} actions/s, {ratio:.2f} times the first")


def by_scenario() -> None:
    for design in map(bf.load, BUNDLED):
        (greedy, _), (search, share) = side_by_side(
            rate(design, "greedy", 4_000, of="matches"),
            rate(design, "search", 40, of="matches"),
        )
        print(
            f"{design.id}: greedy {greedy:,.0f} matches/s; "
            f"search {search:.0f}, or 1/{1 / share:.0f} of greedy"
        )


def _play_half(design: Scenario) -> None:
    bf.simulate(design, 2_000, 1, threads=1, progress=False)


def two_cores(clearing: Scenario) -> None:
    """Two processes share nothing, so they show what the machine itself allows."""
    with get_context("spawn").Pool(2) as pool:
        halves = partial(pool.map, _play_half, [clearing] * 2, 1)
        halves()
        _, (_, threads), (_, processes) = side_by_side(
            rate(clearing, "greedy", 4_000, of="matches"),
            rate(clearing, "greedy", 4_000, threads=2, of="matches"),
            lambda: 4_000 / seconds(halves),
            repeats=3 * REPEATS,
        )
    print(f"Against one thread: two threads {threads:.2f}, two processes {processes:.2f}")


def scaling(clearing: Scenario) -> None:
    for bots in ("random", "greedy"):
        _, (_, ratio) = side_by_side(
            rate(clearing, bots, 3_000), rate(bf.load("old-keep"), bots, 2_000)
        )
        print(f"A {bots} action on old-keep (16x16, six a side) costs {1 / ratio:.2f} on clearing")
    _, (_, ratio) = side_by_side(rate(clearing, "greedy", 3_000), rate(clearing, "greedy", 30_000))
    print(f"30,000 matches take {10 / ratio:.1f} times as long as 3,000")


if __name__ == "__main__":
    waits.start_up()
    against_open_spiel(bf.load("clearing"))
    by_scenario()
    two_cores(bf.load("clearing"))
    scaling(bf.load("clearing"))
    waits.after_a_tweak()
    waits.search_on_the_board()
    waits.after_an_interrupt()
    waits.a_million_matches()
