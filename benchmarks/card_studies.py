"""The studies of runs: how long they take, and how often they are right about a planted answer."""

import sys
import time
from collections.abc import Callable
from typing import Any

import battleforge as bf
from battleforge.analysis.cards import pairs, worth
from battleforge.analysis.results.study_table import estimate_in
from battleforge.analysis.running.executors import core_count
from tests.analysis.cards.support import copies, planted

TRIALS, MATCHES = 100, 400
# Any card changes how many dice are summed, so the pick and the skip share none of their luck.
LUCK = "d(sum(1 for c in deck), 100) % 100"


def timed(label: str, study: Callable[[], Any]) -> Any:
    began, worked = time.perf_counter(), time.process_time()
    result = study()
    seconds, work = time.perf_counter() - began, time.process_time() - worked
    print(f"{label}: {seconds:.1f} s on {core_count()} cores, and {work:.1f} s of processor time")
    return result


def speed() -> None:
    run, quiet = bf.load("kiln-run"), dict[str, Any](progress=False)
    bf.simulate(bf.load("jaw-worm"), 1)  # compile
    table = timed("Worth to 2 points", lambda: bf.studies.card_worth(run, precision=0.02, **quiet))
    widest = (table["worth_high"] - table["worth_low"]).max() / 2
    print(f"  {table.attrs['method']} The widest margin is {100 * widest:.2f} points.")
    timed("Pairs", lambda: bf.studies.card_pairs(run, **quiet))
    timed("Endless", lambda: bf.studies.endless(run, **quiet))


def reports() -> None:
    bf.simulate(bf.load("jaw-worm"), 1)
    for name in ("kiln", "kiln-run"):
        timed(f"Report on {name}", lambda name=name: bf.report(bf.load(name), progress=False))  # type: ignore[misc]


def luck() -> None:
    """No card does anything, so any verdict of help, harm or a pair is false."""
    run, covered, rows = planted(LUCK, [f"c{number}" for number in range(8)]), 0, 0
    false_worth = false_pairs = 0
    for seed in range(TRIALS):
        table = bf.studies.card_worth(run, MATCHES, seed, progress=False)
        found = [estimate_in(row, "worth") for row in table.to_dict("records")]
        covered, rows = covered + sum(f.low <= 0 <= f.high for f in found), rows + len(found)
        false_worth += not table["verdict"].isin([worth.UNCLEAR, worth.LITTLE]).all()
        together = bf.studies.card_pairs(run, MATCHES, seed, progress=False)
        false_pairs += (together["verdict"] != worth.UNCLEAR).any()
    print(f"Coverage of a worth: {covered / rows:.1%} of {rows}")
    print(
        f"Of {TRIALS} studies, {false_worth} gave a false verdict, and {false_pairs} a false pair"
    )


def many_cards() -> None:
    names = [f"c{number}" for number in range(100)]
    run = planted(f"{LUCK} - 20 * {copies('c17')} * {copies('c64')}", names)
    table = timed("Pairs of 100 cards", lambda: bf.studies.card_pairs(run, progress=False))
    named = [*table.index[table["verdict"] == pairs.MORE]]
    print(f"  At most {pairs.pair_work(100, 2_000)[1]:,} runs. Planted: c17, c64. Named: {named}")


if __name__ == "__main__":
    for part in (speed, reports, luck, many_cards):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
