"""How long the report and the studies take, and how often their statistics are right."""

from itertools import combinations_with_replacement
from statistics import median

import numpy as np

import battleforge as bf
from battleforge.analysis.lab import Lab
from battleforge.analysis.tactics.matchups import VIABLE, verdicts
from battleforge.reports.tactics.reference import reference_sections
from benchmarks import synthetic
from benchmarks.waits import seconds

REPORT_GOAL_SECONDS = 30
REAL_REPLICATIONS = 1_000
EVEN_GAMES = 200


def waits() -> None:
    ford, clearing = bf.load("ford"), bf.load("clearing")
    bf.simulate(ford, 2)

    def first_report() -> None:
        reference_sections.cache_clear()
        bf.report(ford, progress=False)

    times = sorted(seconds(first_report) for _ in range(3))
    print(
        f"Default report for ford: {median(times):.1f} s ({times[0]:.1f} to {times[-1]:.1f}); "
        f"the goal is {REPORT_GOAL_SECONDS}"
    )
    for label, work in {
        "Sensitivity of ford": lambda: bf.studies.sensitivity(ford, progress=False),
        "Worth in ford": lambda: bf.studies.worth(ford, progress=False),
        "Matchups on clearing": lambda: bf.studies.matchups(clearing, progress=False),
    }.items():
        print(f"{label}: {seconds(work):.1f} s")


def soundness() -> None:
    for kind, cases in synthetic.CASES.items():
        print(f"Coverage, {kind}:", ", ".join(f"{synthetic.coverage(each):.1%}" for each in cases))
    ford = bf.load("ford")
    print(f"False findings, synthetic: {synthetic.false_finding_rate(ford):.1%}")
    runs = (
        Lab(seed, "greedy").play([ford], synthetic.N, "")[0]
        for seed in range(2 * REAL_REPLICATIONS)
    )
    false = sum(synthetic.has_finding(*pair) for pair in zip(runs, runs, strict=True))
    print(f"False findings, ford against itself on other seeds: {false / REAL_REPLICATIONS:.1%}")


def archetype_verdicts() -> None:
    """In a game where every matchup is even, any verdict but viable is false."""
    teams, rng = list(combinations_with_replacement("abcd", 2)), np.random.default_rng(1)
    false = 0
    for seed in range(EVEN_GAMES):
        tallies = rng.multinomial(synthetic.N, [0.5, 0, 0.5], (len(teams), len(teams)))
        judged = verdicts(list("abcd"), teams, tallies, Lab(seed, "greedy", progress=False))
        false += (judged["verdict"] != VIABLE).any()
    print(f"False verdicts on archetypes: {false} in {EVEN_GAMES} even games")


if __name__ == "__main__":
    waits()
    soundness()
    archetype_verdicts()
