"""Questions about a dungeon."""

import math
from statistics import fmean

import pandas as pd

from battleforge.analysis.arguments import require
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.results.results import Results
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.simulation import checked_matches, simulate
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.intervals import Estimate, estimates
from battleforge.core.protocols import Bots, require_valid
from battleforge.raid.dungeon import Dungeon
from battleforge.raid.pieces import DUNGEON, PLACES, Room
from battleforge.raid.rules import sampled_parties
from battleforge.raid.ruleset import RuleError, defense_of
from battleforge.raid.validation import MAX_CYCLES

LONGER_CAMPAIGNS = (1, 2, 4, 8)  # times the dungeon's own cycles
FEWEST_LOST_CYCLES = 3  # at the end of a campaign, before they are taken for more than a dip

_EXAMPLE = 'bf.load("starter-dungeon")'


def by_cycle(results: Results) -> pd.DataFrame:
    """A row for each cycle and metric: `defense_rate`, and `gold` after the raid.

    `low` and `high` bound the average. Eight campaigns in ten lie from `usual_low` to `usual_high`.
    """
    require("by_cycle", results, Results, f"bf.simulate({_EXAMPLE})")
    tables = {}
    for cycle, raids in results._detail("raids").groupby("cycle"):
        table = estimates({"defense_rate": raids["winner"] == DUNGEON, "gold": raids["gold"]})
        low, high = raids["gold"].quantile([0.1, 0.9])
        tables[cycle] = table.assign(usual_low=[math.nan, low], usual_high=[math.nan, high])
    whole = pd.concat(tables, names=["cycle"])
    whole.attrs = results.matches.attrs | {"campaigns": len(results.matches)}
    return whole


def outgrown_at(
    dungeon: Dungeon,
    n: int = 200,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> pd.DataFrame:
    """The cycle from which the parties win most raids, and go on doing so.

    One row: `value`, `low` and `high`, and the `cycles` that were played to find it. It plays up
    to eight times the dungeon's own, and the cycle is missing if the dungeon holds out for those.
    """
    require("outgrown_at", dungeon, Dungeon, _EXAMPLE)
    require_valid(dungeon)
    # The estimate plays no longer campaign, since a designer's function need not work for one.
    runner = StudyRunner(seed, bots, allow_large=allow_large)
    times = sum(_lengths(dungeon)) / dungeon.cycles
    further = 0 if allow_large else runner.seconds_for(dungeon, checked_matches(n)) * (times - 1)
    runner.require_sensible("With longer campaigns to follow, this study", dungeon, 1, n, further)
    curves = long_curves(dungeon, n, seed, bots, executor, progress)
    row = {**outgrown(curves)._asdict(), "cycles": len(curves.index.unique("cycle"))}
    return pd.DataFrame([row], index=pd.Index(["outgrown_at"], name="metric"))


def _lengths(dungeon: Dungeon) -> list[int]:
    return sorted({min(MAX_CYCLES, times * dungeon.cycles) for times in LONGER_CAMPAIGNS})


def long_curves(
    dungeon: Dungeon,
    n: int,
    seed: int,
    bots: Bots,
    executor: Workers | None,
    progress: bool = True,
    too_short: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """`by_cycle`, for campaigns that are long enough to show the dungeon being outgrown.

    `too_short` is that of the dungeon's own campaigns, if they have been played.
    """
    require_valid(dungeon)
    curves = pd.DataFrame() if too_short is None else too_short
    for cycles in _lengths(dungeon)[too_short is not None :]:
        try:
            longer = dungeon._with_cycles(cycles)
            curves = by_cycle(simulate(longer, n, seed, bots, executor=executor, progress=progress))
        except RuleError:
            if cycles == dungeon.cycles:
                raise
            break  # a designer's function need only work for the cycles of their own campaign
        if outgrown(curves).high + FEWEST_LOST_CYCLES - 1 <= cycles:
            break
    return curves


def outgrown(curves: pd.DataFrame) -> Estimate:
    """Where the defense rate, and each edge of its band, goes under a half for good."""
    rates = curves.xs("defense_rate", level="metric")

    def first_lost(column: str) -> float:
        last_held = max(rates.index[rates[column] >= 0.5], default=0)
        return math.nan if last_held == rates.index[-1] else float(last_held + 1)

    return Estimate(*map(first_lost, Estimate._fields))


def defense_per_gold(dungeon: Dungeon) -> pd.DataFrame:
    """A row for each thing that can be built, best buy first. `per_100_gold` is its defense.

    Where a function gives the defense, this is its average against fresh parties of every cycle,
    in room 1: alone, or with every other place filled, whichever is more.
    """
    require("defense_per_gold", dungeon, Dungeon, _EXAMPLE)
    require_valid(dungeon)
    ruleset, rows = dungeon._ruleset, []
    parties = [
        party._replace(position=1)
        for cycle in range(dungeon.cycles)
        for party in sampled_parties(ruleset, cycle + 1)
    ]
    bare = Room(ruleset.path[1].room)
    full = Room(bare.room, *(next(iter(ruleset.pieces[place]), None) for place in PLACES))
    for kind, pieces in ruleset.for_sale.items():
        for piece in pieces:
            rooms = [room.holding(kind, piece.id) for room in (bare, full)]
            defense = max(fmean(defense_of(piece, p, room) for p in parties) for room in rooms)
            rate = 100 * defense / piece.cost if piece.cost else math.inf if defense else 0
            rows.append((piece.id, kind, piece.cost, defense, piece.reward, rate))
    table = pd.DataFrame(
        rows, columns=["entry", "kind", "cost", "defense", "reward", "per_100_gold"]
    )
    return table.sort_values("per_100_gold", ascending=False, kind="stable", ignore_index=True)
