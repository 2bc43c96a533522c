"""How well `trained` and `expert` play, and how far their verdicts can be trusted.

    python -m benchmarks.learning [unseen | tiny | bundled] [PROCESSES]

The bots were tuned on the generators' seeds 100 and 200, and are measured on another.
"""

import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from time import process_time
from typing import Any

import numpy as np
import pandas as pd

import battleforge as bf
from battleforge.analysis.engines.engine import Means
from battleforge.analysis.training import appraisal, double_oracle
from battleforge.analysis.training.matches import matches_of
from battleforge.analysis.training.replies import Pool
from battleforge.core.bot_names import BANDS, DEFAULT_BUDGET
from battleforge.core.styles import amounts_of
from battleforge.tactics.model.scenario import Scenario
from benchmarks.solved import Solver, kept_wins, tiny_designs
from benchmarks.unlike_teams import unlike_teams

SEED, DESIGNS = 300, 30
QUICK_MATCHES, EXPERT_MATCHES, DUEL_MATCHES, TIMED_MATCHES = 2_000, 200, 50, 16
REPLY_EFFORT = 5
WITH_TARGETS = ("ford", "ambush", "shrine", "old-keep", "frost-gate", "the-gate", "ogre-den")
ALONE: dict[str, Any] = {"threads": 1, "progress": False}


def matches(design: Scenario, bots: Any, n: int, seed: int = 1) -> pd.DataFrame:
    return bf.simulate(design, n, seed, bots, units=False, **ALONE).matches


def win_share(design: Scenario, bots: Any, n: int) -> float:
    return float((matches(design, bots, n)["winner"] == design.team_ids[0]).mean())


def duel(design: Scenario, bot: Any, rival: Any, n: int) -> float:
    """`bot`'s share of the decided matches, over `n` on each side."""
    pairs = design.team_ids, design.team_ids[::-1]
    winners = {own: matches(design, {own: bot, other: rival}, n)["winner"] for own, other in pairs}
    won = sum((each == own).sum() for own, each in winners.items())
    return float(won / sum(each.count() for each in winners.values()))


def seconds_an_action(design: Scenario, bot: Any) -> float:
    began = process_time()
    actions = matches(design, bot, TIMED_MATCHES, seed=2)["actions"].sum()
    return float((process_time() - began) / actions)


def equal_budget(design: Scenario, training: Any) -> tuple[int, float]:
    """The budget at which `expert` takes as long as `search`, and the ratio of times there."""
    usual, budget = seconds_an_action(design, "search"), DEFAULT_BUDGET
    for _ in range(2):
        budget = round(budget * usual / seconds_an_action(design, training.expert(budget)))
    return budget, seconds_an_action(design, training.expert(budget)) / usual


def fresh_gain(training: Any) -> float:
    """The mean over the teams, for a reply with five times the matches of one in training."""
    rng = np.random.default_rng(SEED)
    with matches_of(training.design, Means(threads=1), 0) as played:
        pools = [
            Pool(amounts_of(mix.styles, traits), np.array(mix.shares), mix.variety)
            for mix, traits in zip(training._learnt.mixes, played.arena.traits, strict=True)
        ]
        mixed, tests = played.play(appraisal.mixed_pairings(pools, QUICK_MATCHES, rng)[1]), {}
        budget = REPLY_EFFORT * double_oracle.REPLY_MATCHES
        for side, search in double_oracle.fresh_searches(played, pools, budget, rng).items():
            trial = appraisal.against_mix(side, pools[1 - side], QUICK_MATCHES // 2, rng)
            tests[side] = played.play(trial(search()))
    return float(np.mean([appraisal.gain(side, each, mixed).value for side, each in tests.items()]))


def measured(design: Scenario) -> dict[str, Any]:
    training, other = (bf.train(design, seed, **ALONE) for seed in (0, 1))
    expert, (budget, time_ratio) = training.expert(), equal_budget(design, training)
    own = win_share(design, training, QUICK_MATCHES)
    experts = win_share(design, expert, EXPERT_MATCHES)
    return {
        "design": design.id,
        "greedy over novice": duel(design, "greedy", "novice", QUICK_MATCHES // 4),
        "trained over greedy": duel(design, training, "greedy", QUICK_MATCHES // 2),
        "expert over trained": duel(design, expert, training, DUEL_MATCHES // 2),
        "expert over search": duel(design, training.expert(budget), "search", DUEL_MATCHES),
        "at budget": budget,
        "time ratio": time_ratio,
        "over a quarter": duel(design, expert, training.expert(DEFAULT_BUDGET // 4), DUEL_MATCHES),
        "between seeds": abs(own - win_share(design, other, QUICK_MATCHES)),
        "fresh gain": fresh_gain(training),
        "trained to expert": abs(own - experts),
        "greedy to expert": abs(win_share(design, "greedy", QUICK_MATCHES) - experts),
        "undecided": matches(design, training, QUICK_MATCHES // 2)["winner"].isna().mean(),
    }


def kept(design: Scenario) -> dict[str, Any]:
    solver, training = Solver(design), bf.train(design, **ALONE)
    bots = {"greedy": "greedy", "search": "search", "trained": training}
    row: dict[str, Any] = {}
    for name, bot in (bots | {"expert": training.expert()}).items():
        row[f"{name} kept"], row[f"{name} won"] = kept_wins(design, solver, bot, 10)
    return row


def by_band(name: str) -> dict[str, Any]:
    """The first team's win share, as `simulate` gives it with its own seed."""
    design = bf.load(name)
    row = {"design": name, "training": bf.train(design, **ALONE).matches}
    for band in BANDS:
        played = matches(design, band, EXPERT_MATCHES if band == "expert" else QUICK_MATCHES, 0)
        row[band] = (played["winner"] == design.team_ids[0]).mean()
        row[f"{band} undecided"] = played["winner"].isna().mean()
    return row


def table(measure: Callable[[Any], Any], items: Iterable[Any], processes: int) -> pd.DataFrame:
    rows = []
    with ProcessPoolExecutor(processes) as pool:
        for row in pool.map(measure, items):
            print(pd.DataFrame([row]).round(3).to_string(header=not rows, index=False), flush=True)
            rows.append(row)
    return pd.DataFrame(rows)


def main(part: str = "", processes: str = "2") -> None:
    if part in ("", "unseen"):
        rows = table(measured, islice(unlike_teams(SEED), DESIGNS), int(processes))
        figures = rows.set_index("design").agg(["mean", "sem", "min", "max"]).T
        gaps = figures["mean"]["trained to expert"] / figures["mean"]["greedy to expert"]
        print(f"{figures.round(3)}\nThe gap to expert, as a share of greedy's: {gaps:.2f}")
    if part in ("", "tiny"):
        totals = table(kept, islice(tiny_designs(SEED), DESIGNS), int(processes)).sum()
        for bot in ("greedy", "search", "trained", "expert"):
            won = totals[f"{bot} won"]
            print(f"{bot} keeps {totals[f'{bot} kept'] / won:.1%} of {won} won positions won")
    if part in ("", "bundled"):
        table(by_band, WITH_TARGETS, int(processes))


if __name__ == "__main__":
    main(*sys.argv[1:])
