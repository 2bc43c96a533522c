"""How long the report and the studies take, and how often their statistics are right.

    python -m benchmarks.balance [COMMIT]

With a commit, or a folder that has its files, it only compares the report's time with that one's.
"""

import subprocess
import sys
from itertools import combinations_with_replacement, product
from pathlib import Path
from statistics import median
from time import process_time
from typing import Any

import numpy as np
import pandas as pd

import battleforge as bf
from battleforge.analysis.findings.findings import answers
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.unequal_runs import change_from_longer
from battleforge.analysis.tactics.matchups import VIABLE, verdicts
from battleforge.analysis.tactics.substitutions import Substitutions, substitution_questions
from battleforge.core.text.words import listed
from battleforge.reports.tactics.reference import reference_sections
from benchmarks import synthetic
from benchmarks.earlier import ROOT, exported
from benchmarks.waits import seconds

RELEASED = "16d256e"
REPORT_REPEATS = 3
REAL_REPLICATIONS = 1_000
EVEN_GAMES = 200
FAIR_REPORTS, FAIR_MATCHES = 40, 50  # for each pair: the fewest that a report plays
UNUSED = 200
UNUSED_KINDS = {
    "ford": [("archetypes",)],
    "ruins": [("abilities", "weapons", "terrain")],
    "jaw-worm": [("cards",)],
    "starter-dungeon": [("rooms",)],
}
UNEQUAL_CASES = [(0.5, 0.5, 0.5), (0.5, 0.03, 0.01), (0.8, 0.7, 0.1), (0.95, 0.5, 0.3)]


# It prints the seconds of a process's first report, by the clock and of all the cores.
FIRST_REPORT = """
import time
import battleforge as bf

ford, report = bf.load("ford"), bf.report
bf.simulate(ford, 2, progress=False)
began, worked = time.perf_counter(), time.process_time()
report(ford, progress=False)
print(time.perf_counter() - began, time.process_time() - worked)
"""


def first_report(checkout: Path) -> list[float]:
    command = [sys.executable, "-c", FIRST_REPORT]
    return [*map(float, subprocess.check_output(command, cwd=checkout, text=True).split())]


def report_against(commit: str) -> None:
    """The two take turns, each in a new process."""
    with exported(commit) as earlier:
        times = np.array([[*map(first_report, (earlier, ROOT))] for _ in range(REPORT_REPEATS)])
    for label, (old, new) in zip(("by the clock", "of processor time"), times.T, strict=True):
        print(
            f"Default report for ford, {label}: {median(new):.1f} s against {median(old):.1f} s, "
            f"or {median(new / old):.2f} times ({min(new / old):.2f} to {max(new / old):.2f})"
        )


def waits() -> None:
    ford, clearing = bf.load("ford"), bf.load("clearing")
    bf.simulate(ford, 2)
    for label, work in {
        "Training on ford": lambda: bf.train(ford, seed=1, progress=False),
        "Sensitivity of ford": lambda: bf.studies.sensitivity(ford, progress=False),
        "Worth in ford": lambda: bf.studies.worth(ford, progress=False),
        "Matchups on clearing": lambda: bf.studies.matchups(clearing, progress=False),
    }.items():
        print(f"{label}: {seconds(work):.1f} s")


def with_unused(design: Any, count: int, *tables: str) -> Any:
    """With so many more entries in each table, none of which is in a match."""
    owner, changes = getattr(design, "catalog", design).to_data(), {}
    for table, number in product(tables, range(count)):
        entries = [each for each in owner[table].values() if not each.get("role")]
        entry = entries[number % len(entries)] | {"symbol": chr(0x4E00 + number)}
        if table != "terrain":
            del entry["symbol"]
        if table == "rooms":  # any can be built, so it must be a poor buy
            entry["cost"] += 500 + number
        changes[f"{table}.spare{number}"] = entry
    return design.tweak(changes)


def cost_of_report(design: Any) -> tuple[float, int]:
    """Seconds of all the cores, and letters."""
    reference_sections.cache_clear()
    start = process_time()
    size = len(bf.report(design, progress=False).html)
    return process_time() - start, size


def unused_entries() -> None:
    for name, kinds in UNUSED_KINDS.items():
        design = bf.load(name)
        bf.report(design, 2, progress=False)
        plain_seconds, plain_size = cost_of_report(design)
        for tables in kinds:
            taken, size = cost_of_report(with_unused(design, UNUSED, *tables))
            print(
                f"Report for {name} with {UNUSED} unused {listed(tables)}: "
                f"{taken / plain_seconds:.2f} times the time and {size / plain_size:.2f} times "
                "the size"
            )


def unequal_coverage(wins: float, gained: float, lost: float, trials: int = 2_000) -> float:
    """Of a change from 2,000 matches to a variant's 80, which turns these parts of the results."""
    rng, truth, held = np.random.default_rng(1), (1 - wins) * gained - wins * lost, 0
    for _ in range(trials):
        before, luck = rng.random(2_000) < wins, rng.random(80)
        after = np.where(before[:80], luck >= lost, luck < gained)
        _, low, high = change_from_longer(pd.Series(before), pd.Series(after), 80)
        held += low <= truth <= high
    return held / trials


def soundness() -> None:
    for kind, cases in synthetic.CASES.items():
        print(f"Coverage, {kind}:", ", ".join(f"{synthetic.coverage(each):.1%}" for each in cases))
    covered = ", ".join(f"{unequal_coverage(*each):.1%}" for each in UNEQUAL_CASES)
    print(f"Coverage, a change in a share to a shorter run: {covered}")
    ford = bf.load("ford")
    print(f"False findings, synthetic: {synthetic.false_finding_rate(ford):.1%}")
    runs = (
        StudyRunner(seed, "greedy").play([ford], synthetic.N, "")[0]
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
        judged = verdicts(list("abcd"), teams, tallies, StudyRunner(seed, "greedy", progress=False))
        false += (judged["verdict"] != VIABLE).any()
    print(f"False verdicts on archetypes: {false} in {EVEN_GAMES} even games")


def false_alarms() -> None:
    """On `clearing`, with four archetypes that differ only in name."""
    clearing = bf.load("clearing")
    striker = clearing.catalog.archetypes["striker"]
    changes = {f"archetypes.{name}": striker for name in clearing.catalog.archetypes}
    changes |= {
        f"units.{u.id}": {"id": u.id, "archetype": u.archetype, "at": u.at}
        for _, u in clearing.placements()
    }
    asked = [*substitution_questions(Substitutions(clearing.tweak(changes)), FAIR_MATCHES)]
    runners = (StudyRunner(seed, "greedy", progress=False) for seed in range(FAIR_REPORTS))
    false = sum(any(answers([asked], runner)) for runner in runners)
    print(f"False findings on archetypes: {false} in {FAIR_REPORTS} reports on a fair catalog")


if __name__ == "__main__":
    report_against(sys.argv[1] if sys.argv[1:] else RELEASED)
    if not sys.argv[1:]:
        waits()
        unused_entries()
        soundness()
        archetype_verdicts()
        false_alarms()
