"""How plain simulation, a training and a suite scale on Dask, and what a large study would cost.

    python -m benchmarks.clusters

Each worker is a process with one thread, on this machine. The two clusters take turns, and each
time is the best of its repeats.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from time import perf_counter, process_time, sleep
from typing import NamedTuple

from distributed import Client, LocalCluster

import battleforge as bf
from battleforge.analysis.running.scheduler import TRAINING_PIECES
from battleforge.analysis.training import trainer
from battleforge.core.text.words import duration

REPEATS = 3
SUITE = ("ford", "clearing", "old-keep", "shrine")
HEALTH, HEALING = "archetypes.defender.health", "abilities.heal.value"
# The large study.
CORES, MAPS, VARIANTS, MATCHES = 64, 100, 1_000, 2_000

Work = Callable[..., object]  # it takes `executor` and `progress`


class Cost(NamedTuple):
    """In seconds."""

    wall: float
    client: float  # of processor time. The scheduler is in that process too
    workers: float


@contextmanager
def cluster_of(workers: int) -> Iterator[Client]:
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    options["scheduler_kwargs"] = {"dashboard": False}
    with (
        LocalCluster(n_workers=workers, threads_per_worker=1, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        client.run(warm_up)
        yield client


def warm_up() -> None:
    ford = bf.load("ford")
    bf.train(ford, effort=0.001, progress=False)
    bf.sweep(ford, {HEALING: [1]}, 2, progress=False)


def forget() -> None:
    trainer._remembered.clear()


def cost(work: Work, client: Client) -> Cost:
    def clocks() -> Cost:
        return Cost(perf_counter(), process_time(), sum(client.run(process_time).values()))

    forget()
    client.run(forget)
    before = clocks()
    work(executor=client, progress=False)
    return Cost(*(end - start for start, end in zip(before, clocks(), strict=True)))


def scaling(one: Client, two: Client) -> dict[str, Cost]:
    """Returns what each case cost on one worker."""
    maps = [*map(bf.load, SUITE)]
    brief = bf.train(maps[0], effort=0.06, progress=False)
    cases: dict[str, Work] = {
        "Plain simulation": partial(bf.simulate, maps[0], 50_000, units=False),
        "A training": partial(bf.train, maps[0]),
        "A suite": partial(bf.sweep, maps, {HEALING: range(1, 7)}, MATCHES),
        "A suite, retrained": partial(
            bf.sweep, maps, {HEALING: [2, 7]}, 200, bots=brief, retrain=True
        ),
    }
    costs = {}
    for label, work in cases.items():
        rounds = [(cost(work, one), cost(work, two)) for _ in range(REPEATS)]
        costs[label], paired = map(min, zip(*rounds, strict=True))
        print(
            f"{label}: {costs[label].wall / paired.wall:.2f} times as fast on two workers "
            f"({costs[label].wall:.1f} s to {paired.wall:.1f} s), which are busy "
            f"{paired.workers / paired.wall / 2:.0%} of the time"
        )
    return costs


def estimate(two: Client, trained_in: Cost) -> None:
    """For maps like `ford`, given what its training cost."""
    ford = bf.load("ford")
    trained = bf.train(ford, executor=two, progress=False)

    brief = bf.train(ford, effort=0.001, progress=False)
    idle = cost(lambda **_: sleep(2), two)  # Dask's heartbeats go on whatever is played

    def each_of(count: int, n: int = MATCHES, **options: object) -> Cost:
        work = partial(bf.sweep, ford, {HEALTH: range(10, 10 + count)}, n, **options)
        wall, client, workers = cost(work, two)
        return Cost(
            wall / count, (client - idle.client * wall / idle.wall) / count, workers / count
        )

    training, steering = (
        trained_in.workers,
        max(0, trained_in.client - idle.client * trained_in.wall / idle.wall),
    )
    # The client's part does not depend on the matches. These batches are as large as the study's:
    # 11 variants, or one if there are only a map's, or if each is to be trained for.
    small_batches = each_of(24, 2, bots=trained).client
    batched, single = each_of(176, 2).client, each_of(32, 2, bots=brief, retrain=True).client
    habits, retrained = each_of(8, bots=trained), each_of(2, bots=trained, retrain=True)
    # A loop over the maps trains for each in turn. Within one sweep, each has a worker of its own.
    in_turn, at_once = (
        MAPS * training / TRAINING_PIECES + MAPS * steering,
        -(-MAPS // CORES) * training,
    )
    cases = {
        "greedy": (0, each_of(8).workers, batched),
        "trained once for each map": (in_turn, habits.workers, small_batches),
        "retrained for each variant": (at_once, retrained.workers, single),
        "trained from scratch for each variant": (0, training + habits.workers, single),
    }
    print(f"{MAPS} maps, {VARIANTS:,} variants, {MATCHES:,} matches of each, {CORES} cores:")
    for label, (maps, worker, own) in cases.items():
        # It adds the client's time in full, though most of that passes while the workers play.
        seconds = maps + MAPS * VARIANTS * (worker / CORES + own)
        print(
            f"  {label}: {duration(seconds)} ({seconds:,.0f} s), from {maps:.0f} s for the maps, "
            f"and for a variant {worker:.3f} s of a worker and {1000 * own:.2f} ms of the client"
        )


if __name__ == "__main__":
    warm_up()  # first, so that the workers find the simulator compiled
    with cluster_of(2) as two:
        with cluster_of(1) as one:
            costs = scaling(one, two)
        estimate(two, costs["A training"])
