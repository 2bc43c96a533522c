"""What a designer waits for, and the memory of a long run. `speed` prints these too."""

import _thread
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import battleforge as bf
from battleforge.analysis.engines.engine import Run, engine_for
from battleforge.analysis.tactics.players import Players
from battleforge.cli import warm_up
from battleforge.tactics.model.scenario import Scenario
from benchmarks.designs import BUNDLED

REPEATS = 7
ROOT = Path(__file__).parents[1]


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def process_seconds(script: str, cache: str, checkout: Path = ROOT) -> float:
    """From starting Python to the first line that the script prints."""
    environment = os.environ | {"NUMBA_CACHE_DIR": cache, "PYTHONPATH": str(checkout)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    command, start = [sys.executable, "-uc", script], perf_counter()
    with subprocess.Popen(
        command, cwd=checkout, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        assert process.stdout is not None
        process.stdout.readline()
        wait = perf_counter() - start
        process.stdout.read()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return wait


def first_result(name: str = "clearing", bots: str = "greedy") -> str:
    return f"import battleforge as bf; print(bf.simulate(bf.load('{name}'), 10, bots='{bots}'))"


def start_up() -> None:
    with tempfile.TemporaryDirectory() as cache:
        print(f"Import: {process_seconds('import battleforge; print()', cache):.2f} s")
        for name, bots in warm_up.RUNS:
            script = first_result(name, bots)
            first, *later = (process_seconds(script, cache) for _ in range(1 + REPEATS))
            print(f"{bots} on {name}: {first:.1f} s with the compile, later {median(later):.2f} s")


def after_a_tweak() -> None:
    """Set-up is all that comes before the first match: the checks and the simulator's tables."""
    works: dict[str, Callable[[Scenario], object]] = {
        "set-up": lambda design: engine_for(design, Run(1_000, 0, "greedy", details=True)).load(),
        "one match with its tables": lambda design: bf.simulate(design, 1, progress=False),
        "1,000 matches": lambda design: bf.simulate(design, 1_000, progress=False),
    }
    for design in map(bf.load, ("clearing", "old-keep")):
        for label, work in works.items():
            tweaks = (design.tweak({"archetypes.striker.health": each}) for each in range(6, 27))
            wait = median(seconds(partial(work, tweaked)) for tweaked in tweaks)
            print(f"{design.id} after a tweak, {label}: {1e3 * wait:.1f} ms")


def slowest_turn(scenario: Scenario, most_turns: int) -> float:
    """From the board's call to the bot's first action, while it plays both teams in turn."""
    match, waits = scenario.start(seed=1), []
    slots = {team: Players(scenario, {team: "search"}) for team in scenario.teams}
    while not match.is_over and len(waits) < most_turns:
        turn, start = slots[match.active_team].take_turn(match), perf_counter()
        first = next(turn)
        waits.append(perf_counter() - start)
        *_, match = first, *turn
    return max(waits)


def search_on_the_board() -> None:
    bundled = max(slowest_turn(bf.load(name), 100) for name in BUNDLED)
    largest = slowest_turn(largest_scenario(), 10)
    print(f"search's slowest turn: {bundled:.3f} s when bundled, {largest:.3f} s on the largest")


def a_million_matches() -> None:
    script = (
        "import battleforge as bf, resource\n"
        "bf.simulate(bf.load('clearing'), 1_000_000, progress=False).summary()\n"
        "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    )
    start = perf_counter()
    peak = int(subprocess.check_output([sys.executable, "-c", script])) / 1024
    print(
        f"A million matches, units included: {perf_counter() - start:.0f} s, {peak:.0f} MB at most"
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


def interrupt_delay(scenario: Scenario, bots: str) -> float:
    wait = 1.0
    threading.Timer(wait, _thread.interrupt_main).start()
    start = perf_counter()
    try:
        bf.simulate(scenario, 1_000_000, 0, bots, units=False, progress=False)
    except KeyboardInterrupt:
        return perf_counter() - start - wait
    raise RuntimeError("the run ended before the interrupt")


def after_an_interrupt() -> None:
    for bots in ("greedy", "search"):
        delay = max(interrupt_delay(largest_scenario(), bots) for _ in range(REPEATS))
        print(f"Slowest stop of {bots} after an interrupt, on the largest scenario: {delay:.2f} s")
