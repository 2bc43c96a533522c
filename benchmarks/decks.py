"""The deck-builder's bots: their speed, their gap to best play, and their strength in the kiln.

`python -m benchmarks.decks [speed|exact|kiln]`. The bots were tuned on `sand-wraith`, `bog-golem`,
the kiln and the generated encounters of seeds below 100.
"""

import sys
from functools import partial
from itertools import islice
from random import Random
from typing import Any

import pandas as pd

import battleforge as bf
from battleforge.cards.rules.match import Fight
from battleforge.core.bot_names import BANDS
from benchmarks.rates import Rate, side_by_side
from benchmarks.solvable import solved_encounters
from benchmarks.waits import seconds

UNSEEN_SEED, UNSEEN = 1_000, 10
EXACT_FIGHTS = 4_000
WIDTH = 3  # as `greedy`'s
ALONE: dict[str, Any] = {"threads": 1, "progress": False}


def _standing(fight: Fight) -> float:
    return fight.hero.health + 0.3 * fight.hero.block - sum(each.health for each in fight.enemies)


class LikeGreedy:
    """`greedy`'s search on the Python rules, with a far simpler rating of each position."""

    def __init__(self) -> None:
        self._plan: list[object] = []

    def __call__(self, fight: Fight, rng: Random) -> object:
        if not self._plan or self._plan[0] not in fight.legal_actions():
            beam, stops = [fight], [fight]
            while beam:
                after = [at.apply(act) for at in beam for act in at.legal_actions()[:-1]]
                beam = sorted(after, key=_standing, reverse=True)[:WIDTH]
                stops += beam
            stops = sorted(stops, key=_standing, reverse=True)[:WIDTH]
            best = max((at if at.is_over else at.apply("end") for at in stops), key=_standing)
            self._plan = [*best.history[len(fight.history) :]]
        return self._plan.pop(0)


def _rate(design: Any, bots: Any, n: int) -> Rate:
    run = partial(bf.simulate, design, n, 1, bots, units=False, **ALONE)
    run()
    return lambda: n / seconds(run)


def speed() -> None:
    kiln, run = bf.load("kiln"), bf.load("kiln-run")
    rates = {
        "kiln, a like bot on the Python rules": _rate(kiln, LikeGreedy(), 10),
        **{f"kiln, {bot}": _rate(kiln, bot, 5_000) for bot in ("random", "greedy")},
        "kiln, search": _rate(kiln, "search", 100),
        "kiln-run, greedy": _rate(run, "greedy", 1_000),
    }
    for label, (each, ratio) in zip(rates, side_by_side(*rates.values()), strict=True):
        print(f"{label}: {each:,.0f} matches/s, {ratio:,.0f} times the first")
    for design in (kiln, run):
        patched = design.tweak({"heroes.stoker.health": 71})
        trials = seconds(partial(bf.simulate, patched, 1, **ALONE))
        training = seconds(partial(bf.train, patched, **ALONE))
        print(f"{design.id}: trial fights {trials:.2f} s, training {training:.1f} s")


def exact() -> None:
    bundled = [bf.load(name).solve() for name in ("sand-wraith", "bog-golem")]
    rows = {}
    for solution in (*bundled, *islice(solved_encounters(UNSEEN_SEED), UNSEEN)):
        gaps = bf.studies.bot_gaps(solution, EXACT_FIGHTS, 1, (*BANDS, "search"), progress=False)
        rows[solution.design.id] = [solution.win_probability, *gaps["gap"][:-1]]
    table = 100 * pd.DataFrame.from_dict(rows, "index", columns=["best play", *BANDS, "search"])
    print("Points below best play", table.round(1), "The unseen ones", sep="\n")
    print(table[len(bundled) :].agg(["mean", "max"]).round(1))


def kiln() -> None:
    for name in ("kiln", "kiln-run"):
        for bot in (*BANDS, "search"):
            n = 400 if bot in ("search", "expert") else 4_000
            summary = bf.simulate(bf.load(name), n, 1, bot, units=False, progress=False).summary()
            shown = summary.loc[["win_share.hero", "health_left"]].round(3)
            print(name, bot, *shown.itertuples(name=None))


if __name__ == "__main__":
    for part in (speed, exact, kiln):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
