"""How fast and how well the five scenarios with their own battlefield are played."""

from statistics import fmean

import numpy as np

import battleforge as bf
from battleforge.analysis.tactics.players import bots_for
from battleforge.core.dice import match_seed
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.simulator.bots.weights import OWN_COMBAT, Weights
from battleforge.tactics.simulator.runner import Simulator
from benchmarks.rates import rate, side_by_side

SCENARIOS = ("twin-fords", "bridgehead", "the-gate", "ogre-den", "relay")
MATCHES, SEARCHED_MATCHES = 4_000, 200
# It still takes a win that is one move or one blow away.
BLIND_TO_GOALS = OWN_COMBAT._replace(
    **dict.fromkeys(("leader", "deciding_damage", "keeping_safe", "blocker", "runner"), 0.0),
    **dict.fromkeys(
        ("hurry", "point_scorer", "on_points", "goal_last_move", "losing_urgency"), 0.0
    ),
    goal_approach=-OWN_COMBAT.approach,
    run_approach=0.0,
    guard_lead=-np.inf,
)


def speed() -> None:
    designs = [bf.load(name) for name in ("clearing", *SCENARIOS)]
    rates = side_by_side(*(rate(design, "greedy", 2_000) for design in designs))
    for design, (actions, ratio) in zip(designs, rates, strict=True):
        matches = bf.simulate(design, MATCHES, 1, progress=False).matches
        undecided = matches["winner"].isna().mean()
        print(
            f"{design.id}: {actions:,.0f} actions/s, {ratio:.2f} of the first; "
            f"{undecided:.1%} undecided"
        )


def wins(design: Scenario, bot: str, weights: Weights, n: int) -> float:
    """Its share of all matches against `greedy` or a behaviour, as each player's team in turn."""
    usual, shares = [*map(str, bots_for(design, "greedy").values())], []
    firsts = np.arange(n) % 2 if design.first is None else [design.team_ids.index(design.first)] * n
    seeds = match_seed(1, np.arange(n, dtype=np.uint64))
    for side in (side for side, name in enumerate(usual) if name == "greedy"):
        bots, both = [*usual], [OWN_COMBAT] * 2
        bots[side], both[side] = bot, weights
        batch = Simulator(design, bots, both).play_matches(seeds, np.array(firsts))
        shares.append((batch.status["winner"] == side).mean())
    return fmean(shares)


def strength() -> None:
    for design in map(bf.load, SCENARIOS):
        print(
            f"{design.id}: blind to goals {wins(design, 'greedy', BLIND_TO_GOALS, MATCHES):.0%}, "
            f"greedy {wins(design, 'greedy', OWN_COMBAT, MATCHES):.0%}, "
            f"search {wins(design, 'search', OWN_COMBAT, SEARCHED_MATCHES):.0%}"
        )


if __name__ == "__main__":
    speed()
    strength()
