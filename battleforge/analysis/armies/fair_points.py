"""What each unit and option is worth, from fights between random lists."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from battleforge.analysis.armies.fights import Fight, checked_maps, play_fights, require_one_bot
from battleforge.analysis.armies.price_fit import Record
from battleforge.analysis.armies.price_table import FairPoints, price_table
from battleforge.analysis.armies.random_lists import ListSampler
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.progress import long_job
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.armies.model.catalog import ArmyCatalog
from battleforge.armies.model.prices import prices
from battleforge.armies.rules.deployment import Force
from battleforge.core.arguments import whole_number
from battleforge.core.errors import InvalidDesignError, UsageError
from battleforge.core.protocols import Bot
from battleforge.core.text.words import counted, listed, shown
from battleforge.tactics.model.scenario import Scenario

LEAGUE = 4  # lists
# The first side, the second side and the round. Each round is on the next map.
PAIRINGS = ((0, 1, 0), (2, 3, 0), (3, 0, 1), (1, 2, 1), (0, 2, 2), (3, 1, 2))
ROUNDS = 3
MATCHES = 6  # of a pairing. More lists teach more than more matches do.
FEWEST_LISTS, MOST_LISTS = 100, 60_000
DOING = "Fair points"


def fair_points(
    catalog: ArmyCatalog,
    maps: Scenario | Sequence[Scenario],
    points_limit: int,
    n_lists: int = 1200,
    seed: int = 0,
    bots: Bot = DEFAULT_BOT,
    *,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> FairPoints:
    """Suggest a price for each unit, extra model and option of an army catalog.

    `n_lists` random valid lists, within `points_limit`, fight on the maps. Four times as many
    make the intervals half as wide. The table's `repriced()` is a new catalog version.
    """
    if not isinstance(catalog, ArmyCatalog):
        example = 'bf.load("borderlands")'
        raise UsageError(f"fair_points takes an army catalog, as {example}, not {shown(catalog)}.")
    if violations := catalog.validate():
        raise InvalidDesignError(catalog.id, violations)
    scenarios = checked_maps(maps)
    runner = StudyRunner(seed, bots, executor, progress, allow_large)
    require_one_bot(runner)
    leagues = -(-whole_number("n_lists", n_lists, FEWEST_LISTS, MOST_LISTS) // LEAGUE)
    sampler = ListSampler(catalog, scenarios, points_limit, runner.seed)
    first = sampler.draw()
    trials = [Fight(first, first, each).scenario() for each in scenarios]  # misfits show at once
    study = f"With n_lists={n_lists:,}, this study"
    runner.require_sensible(study, trials, leagues * len(PAIRINGS), MATCHES)
    plan = np.array(list(schedule(leagues, len(scenarios))))
    with long_job(DOING * progress):
        rest = runner.tracked(range(leagues * LEAGUE - 1), "Drawing lists", "list")
        forces = [first, *(sampler.draw() for _ in rest)]
        fights = [Fight(forces[one], forces[other], scenarios[at]) for one, other, at, _ in plan]
        results = play_fights(fights, MATCHES, runner, "Fighting").sum(axis=1)
        record = Record(purchases(forces, catalog), plan[:, :2], plan[:, 2], plan[:, 3], results)
        method = (
            f"{len(forces):,} random lists, {len(fights) * MATCHES:,} matches, "
            + runner.seed_and_bots(fights[0].scenario())
        )
        where = listed(each.title for each in scenarios)
        caption = f"{catalog.edition} at {counted(points_limit, 'point')}, on {where}. {method}"
        restrictions = list(sampler.restrictions(forces))
        return price_table(catalog, record, runner.seed, caption, method, restrictions)


def schedule(leagues: int, maps: int) -> Iterator[tuple[int, int, int, int]]:
    """Each fight's two lists, map and league."""
    for league in range(leagues):
        for one, other, turn in PAIRINGS:
            start = league * LEAGUE
            yield start + one, start + other, (league * ROUNDS + turn) % maps, league


def purchases(forces: list[Force], catalog: ArmyCatalog) -> np.ndarray:
    entries, of_unit = list(prices(catalog)), defaultdict(list)
    for column, entry in enumerate(entries):
        of_unit[entry.unit].append(column)
    paid = np.zeros((len(forces), len(entries)))
    for row, force in zip(paid, forces, strict=True):
        for selection in force.selections:
            for column in of_unit[selection.unit]:
                row[column] += entries[column].times_paid(catalog.units[selection.unit], selection)
    return paid
