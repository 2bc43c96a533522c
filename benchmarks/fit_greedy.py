"""Search for `greedy`'s weights by self-play, with the cross-entropy method.

    python -m benchmarks.fit_greedy [plain | skirmish | effects | own] [GENERATIONS]

It starts from the present weights and prints better ones, to be copied into `Weights`. Each
group of weights is fitted on designs that use it, while the others stay as they are. `own`
fits them all, as `OWN_COMBAT`.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice

import numpy as np

import battleforge as bf
from battleforge.core.dice import match_seed
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.simulator.bots.weights import OWN_COMBAT, Weights
from battleforge.tactics.simulator.encoding.layout import NONE, Array
from battleforge.tactics.simulator.runner import Simulator
from benchmarks.designs import generated, inventions, skirmishes, with_missiles
from benchmarks.examples import drawn_battles

POPULATION, ELITE = 28, 7
MATCHES = 32  # for each design and side
# Less than half, or a bot that never risks a fight would score as well as any.
UNDECIDED_SCORE = 0.3
# Left alone, self-play learns to wait for the other side and to leave healers be. That wins a
# little more often, but it drags matches out, and a designer learns nothing from a stand-off.
DEADLOCK_PENALTY = 0.5  # for each share of its own matches left undecided
LENGTH_PENALTY = 0.012  # for each round of its own mean match
# Self-play alone is content with a bot that gains nothing from its bows.
ARMED_REWARD = 0.5  # for each share of wins by the only team with missile weapons
FLOORS = {"approach": 0.3, "healing_ability": 0.7}
CEILINGS = {"healed_damage": 0.8, "charge_threat": 1.0}
# The first and last weight of each group, its generated designs and its bundled ones.
GROUPS = {
    "plain": ("damage_ability", "late_noise", generated, ("clearing", "ford")),
    "skirmish": ("skirmish_caution", "archer_hiding_cost", skirmishes, ("ruins",)),
    "effects": ("saving_uses", "shove_from_goal", inventions, ("frost-gate",)),
    "own": ("presence", "set_safety", drawn_battles, ()),
}


def endings(scenario: Scenario, weights: list[Weights], seed: int, n: int) -> Array:
    index = np.arange(n, dtype=np.uint64)
    simulator = Simulator(scenario, ["greedy", "greedy"], weights)
    return simulator.play_matches(match_seed(seed, index), index % 2).status


def score(candidate: Weights, rivals: list[Weights], designs: list[Scenario], seed: int) -> float:
    points = []
    for number, scenario in enumerate(designs):
        rival = rivals[number % len(rivals)]
        for side, weights in enumerate(([candidate, rival], [rival, candidate])):
            won = endings(scenario, weights, seed + 100 * number, MATCHES)["winner"]
            points.append(np.where(won == NONE, UNDECIDED_SCORE, won == side).mean())
    return float(np.mean(points))


def slowness(candidate: Weights, designs: list[Scenario], seed: int) -> tuple[float, float]:
    """Against itself: the share of matches undecided, and their mean length."""
    fights = [each for each in designs if each.victory.condition == "eliminate_all"]
    ends = np.concatenate([endings(each, [candidate] * 2, seed, MATCHES) for each in fights])
    return float(np.mean(ends["winner"] == NONE)), float(np.mean(ends["round"]))


def armed_share(candidate: Weights, seed: int) -> float:
    maps = [bf.load("clearing")] * 8 + list(islice(generated(seed), 16))
    ends = [
        endings(with_missiles(each), [candidate] * 2, seed + 100 * number, MATCHES)
        for number, each in enumerate(maps)
    ]
    return float(np.mean(np.concatenate(ends)["winner"] == 0))


def fitness(candidate: Weights, rivals: list[Weights], designs: list[Scenario], seed: int) -> float:
    undecided, rounds = slowness(candidate, designs, seed)
    penalty = DEADLOCK_PENALTY * undecided + LENGTH_PENALTY * rounds
    reward = ARMED_REWARD * armed_share(candidate, seed) if designs[0].catalog.rules.skirmish else 0
    return score(candidate, rivals, designs, seed) - penalty + reward


def main(group: str = "plain", generations: str = "25") -> None:
    first, last, source, names = GROUPS[group]
    rng, fresh = np.random.default_rng(0), source(0)
    bundled, held_out = [*map(bf.load, names)], list(islice(source(1), 100))
    free = Weights._fields[Weights._fields.index(first) : Weights._fields.index(last) + 1]
    present = OWN_COMBAT if group == "own" else Weights()
    mean, spread = np.log([getattr(present, name) for name in free]), np.full(len(free), 0.3)
    floor = np.minimum(mean, np.log([FLOORS.get(name, 0.01) for name in free]))
    ceiling = np.log([CEILINGS.get(name, 100) for name in free])

    def weights(logs: Array) -> Weights:
        found = present._replace(
            **{n: float(f"{w:.2g}") for n, w in zip(free, np.exp(logs), strict=True)}
        )
        return found._replace(finishing_damage=max(found.finishing_damage, found.damage))

    history = [present]
    with ThreadPoolExecutor(2) as pool:
        for generation in range(int(generations)):
            designs = [*bundled * 3, *islice(fresh, 30)]
            rivals = [history[-1], history[len(history) // 2], history[len(history) * 3 // 4]]
            trials = rng.normal(mean, spread, (POPULATION, len(mean)))
            trials = np.clip(trials, floor, ceiling)
            judge = partial(fitness, rivals=rivals, designs=designs, seed=generation)
            elite = trials[np.argsort(list(pool.map(judge, map(weights, trials))))[-ELITE:]]
            mean = 0.3 * mean + 0.7 * elite.mean(axis=0)
            spread = np.maximum(0.15, 0.8 * spread + 0.2 * elite.std(axis=0, ddof=1))
            best = weights(mean)
            history.append(best)
            undecided, rounds = slowness(best, held_out, 0)
            print(
                f"{generation}: held-out score {score(best, history[:1], held_out, 0):.3f}, "
                f"undecided {undecided:.3f}, rounds {rounds:.1f}\n{best}",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
