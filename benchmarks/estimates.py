"""How near the estimate behind `allow_large` comes, and how long the slowest rounds take."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, product
from random import Random
from time import process_time
from typing import Any

import numpy as np

import battleforge as bf
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.core.protocols import Bots, Design
from benchmarks.designs import BUNDLED, crowded, inventions, skirmishes, with_missiles
from benchmarks.examples import EXAMPLES, example_battle

MANY = 1_000_000
TIMED_SECONDS = 0.15


def by_chance(match: Any, rng: Random) -> Any:
    return rng.choice(match.legal_actions())


def wide(kind: str, target: str = "tile", reach: int = 64, value: int = 3) -> dict[str, object]:
    effect = {"type": kind, "value": value}
    return {"range": reach, "radius": reach, "target": target, "effects": [effect]}


def cases() -> Iterator[tuple[str, Design, Bots]]:
    bundled = [bf.load(name) for name in BUNDLED]
    sized = [crowded(side, units) for side, units in ((8, 2), (14, 7), (20, 10), (32, 3), (32, 16))]
    for design in [*bundled, *islice(inventions(7), 5), *islice(skirmishes(7), 5), *sized]:
        yield "greedy", design, "greedy"
    for design in sized:
        yield "greedy", with_missiles(design), "greedy"
    for kind, reach in product(("pull", "push", "deal_damage"), (2, 64)):
        yield "greedy", crowded(28, 14, wide(kind, reach=reach)), "greedy"
    for design in [*bundled[:3], *sized[::2]]:
        yield "random", design, "random"
        yield "search", design, "search:20"
    for design in [*bundled[:2], *sized[::2]]:
        yield "a function", design.tweak({"max_rounds": 3}), by_chance
    for design in map(example_battle, EXAMPLES):
        for bot in ("greedy", "random", "search:20"):
            yield "own combat", design, bot
        yield "own combat", design.tweak({"max_rounds": 3}), by_chance
    dungeon, golem = bf.load("starter-dungeon"), bf.load("bog-golem")
    others = [bf.load("jaw-worm"), golem, dungeon, dungeon.tweak({"cycles": 100})]
    others.append(golem.tweak({f"heroes.{golem.hero}.health": 5_000}))
    for design, bot in product(others, ("greedy", "search")):
        yield "encounters and dungeons", design, bot


def measured(design: Design, bots: Bots) -> float:
    """Seconds of one core for a match."""
    play = partial(bf.simulate, design, seed=1, bots=bots, threads=1, units=False, progress=False)
    n = 1
    while True:
        start = process_time()
        play(n)
        if (spent := process_time() - start) > TIMED_SECONDS:
            return spent / n
        n = int(n * min(20, 1.5 * TIMED_SECONDS / spent)) + 1


def nearness() -> None:
    """Against the ratio for `ford`, timed beside each, since machines differ and drift."""
    ford, ratios, times = bf.load("ford"), dict[str, list[float]](), []

    def ratio(design: Design, bots: Bots) -> float:
        estimate = StudyRunner(0, bots).playing_seconds([design], MANY) / MANY
        times.append(measured(design, bots))
        return estimate / times[-1]

    for group, design, bots in cases():
        ratios.setdefault("ford itself", []).append(yardstick := ratio(ford, "greedy"))
        ratios.setdefault(group, []).append(ratio(design, bots) / yardstick)
    print(f"Matches took from {min(times):.5f} to {max(times):.1f} s. Estimate over time taken:")
    for group, each in ratios.items():
        low, middle, high = np.percentile(each, [0, 50, 100])
        print(f"{group}, {len(each)} cases: {middle:.2f} ({low:.2f} to {high:.2f})")


def widest_shoves() -> None:
    for kind, target, (value, speed) in product(
        ("pull", "push"), ("tile", "enemy"), ((3, None), (30, 30))
    ):
        design = crowded(32, 16, wide(kind, target, value=value), speed).tweak({"max_rounds": 1})
        bf.simulate(design, 1, progress=False)  # its tables are then made
        label = f"{kind} {value}, aimed at any {target}, speed {speed or 'as usual'}"
        print(f"A round with a board-wide {label}: {measured(design, 'greedy'):.3f} s")


if __name__ == "__main__":
    nearness()
    widest_shoves()
