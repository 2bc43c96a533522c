"""How fast `bf.simulate` is, tables included: medians of several runs."""

import _thread
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import partial
from statistics import median
from time import perf_counter

import battleforge as bf
from battleforge.tactics.scenario import Scenario

REPEATS = 5
FIRST_RESULT = "import battleforge as bf; bf.simulate(bf.load('clearing'), 10)"


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def process_seconds(script: str, cache: str) -> float:
    environment = os.environ | {"NUMBA_CACHE_DIR": cache}
    command = [sys.executable, "-c", script]
    return seconds(
        partial(subprocess.run, command, env=environment, check=True, capture_output=True)
    )


def start_up() -> None:
    with tempfile.TemporaryDirectory() as cache:
        print(f"First result, with the compile: {process_seconds(FIRST_RESULT, cache):.1f} s")
        for label, script in (
            ("Later first result", FIRST_RESULT),
            ("Import", "import battleforge"),
        ):
            print(
                f"{label}: {median(process_seconds(script, cache) for _ in range(REPEATS)):.2f} s"
            )


def throughput(name: str, bots: str, n: int) -> None:
    run = partial(bf.simulate, bf.load(name), n, 1, bots, progress=False)
    actions = run().matches["actions"].sum()
    pairs = [[seconds(partial(run, threads=threads)) for threads in (1, 2)] for _ in range(REPEATS)]
    alone = median(one for one, _ in pairs)
    print(
        f"{name}, {bots}: {n / alone:,.0f} matches/s and {actions / alone:,.0f} actions/s on one "
        f"thread; two threads are {median(one / two for one, two in pairs):.2f} times as fast"
    )


def largest_scenario() -> Scenario:
    """32x32, 16 healers a side and 1,000 rounds: about the slowest match that is allowed."""
    teams = {
        name: {
            "zone": [[0, y, 31, y]],
            "units": [
                {"id": f"{name}{x}", "archetype": "support", "at": [x, y]} for x in range(16)
            ],
        }
        for name, y in (("a", 0), ("b", 31))
    }
    changes = {"rules.board_size": [8, 32], "rules.team_size": [3, 16], "max_rounds": 1_000}
    changes |= {"archetypes.support.speed": 30, "archetypes.support.health": 500}
    return bf.load("clearing").tweak({**changes, "map": ("." * 32 + "\n") * 32, "teams": teams})


def interrupt_delay(scenario: Scenario) -> float:
    wait = 1.0
    threading.Timer(wait, _thread.interrupt_main).start()
    start = perf_counter()
    try:
        bf.simulate(scenario, 1_000_000, units=False, progress=False)
    except KeyboardInterrupt:
        return perf_counter() - start - wait
    raise RuntimeError("the run ended before the interrupt")


if __name__ == "__main__":
    start_up()
    throughput("clearing", "random", 1_500)
    throughput("clearing", "greedy", 3_000)
    throughput("ford", "greedy", 6_000)
    throughput("old-keep", "greedy", 1_000)
    throughput("ruins", "greedy", 2_000)
    throughput("frost-gate", "greedy", 2_000)
    delay = max(interrupt_delay(largest_scenario()) for _ in range(REPEATS))
    print(f"Slowest stop after an interrupt, on the largest scenario: {delay:.2f} s")
