"""How lists scale, how long fair points takes, and how often it is right."""

from collections.abc import Iterator
from functools import partial
from statistics import median

import numpy as np
from scipy.special import expit

import battleforge as bf
from battleforge.analysis.armies.fair_points import LEAGUE, MATCHES, purchases, schedule
from battleforge.analysis.armies.price_fit import Record
from battleforge.analysis.armies.price_table import CHEAP, DEAR, price_table
from battleforge.analysis.armies.random_lists import ListSampler
from battleforge.analysis.statistics.intervals import Array
from battleforge.armies import ArmyCatalog, ArmyList
from battleforge.armies.model.limits import MAX_DETACHMENTS, MAX_OPTIONS, MAX_POINTS, MAX_UNITS
from battleforge.armies.model.prices import prices
from benchmarks.waits import seconds

MAPS, LIMIT = ("ruins", "clearing", "ford"), 300
UNITS = (250, 500, 1_000, 2_000, MAX_DETACHMENTS * MAX_UNITS)
LISTS, REPLICATIONS = 1_200, 1_000
LOG_ODDS_PER_POINT = 0.03  # about what borderlands shows
QUIRK = 0.7  # in log-odds: what a list has beyond the sum of its parts, in all of its fights


def scaled(catalog: ArmyCatalog, unit: str, factor: float) -> ArmyCatalog:
    """With every price of one unit multiplied."""
    own = (each for each in prices(catalog) if each.unit == unit)
    return catalog.tweak({each.key: round(each.points * factor) for each in own})


def synthetic_record(paid: Array, worth: Array, seed: int) -> Record:
    """Fights between these lists, where each entry's true worth in points is known."""
    rng, plan = np.random.default_rng(seed), np.array(list(schedule(len(paid) // LEAGUE, 1)))
    strength = paid @ worth * LOG_ODDS_PER_POINT + rng.normal(0, QUIRK, len(paid))
    won = rng.binomial(MATCHES, expit(strength[plan[:, 0]] - strength[plan[:, 1]] + 0.3))
    results = np.column_stack([won, 0 * won, MATCHES - won]).astype(float)
    return Record(paid, plan[:, :2], plan[:, 2], plan[:, 3], results)


def _large_lists(catalog: ArmyCatalog, options: list[str]) -> Iterator[ArmyList]:
    unit = {"unit": "raiders", "models": 2, "options": dict.fromkeys(options, 1)}
    for units in UNITS:
        army = catalog.new_list("Horde", MAX_POINTS)
        for start in range(0, units, MAX_UNITS):
            many = [unit] * min(MAX_UNITS, units - start)
            army = army.add_detachment({"type": "warband", "units": many})
        yield army


def growth() -> None:
    options = [f"gear_{number}" for number in range(MAX_OPTIONS)]
    gear = {"options": {key: {"points": 1} for key in options}}
    plain = bf.load("borderlands")
    catalog = plain.tweak({"units.raiders.groups.gear": gear})
    armies = list(_large_lists(catalog, options))
    jobs = {
        "Costing": partial(ArmyList.cost, catalog=catalog),
        "Validation": partial(ArmyList.validate, catalog=catalog),
        "Validation, every option unknown": partial(ArmyList.validate, catalog=plain),
    }
    print(f"Units, each with {MAX_OPTIONS} options: {UNITS}")
    for label, job in jobs.items():
        rounds = [[seconds(partial(job, army)) for army in armies] for _ in range(7)]
        times = [median(each) for each in zip(*rounds, strict=True)]
        power = np.polyfit(np.log(UNITS), np.log(times), 1)[0]
        print(f"{label}, ms: {', '.join(f'{1e3 * t:.1f}' for t in times)}; power {power:.2f}")


def fair_points() -> None:
    catalog, maps = bf.load("borderlands"), [bf.load(name) for name in MAPS]
    study = partial(bf.studies.fair_points, maps=maps, points_limit=LIMIT, progress=False)
    bf.simulate(maps[0], 2)
    times = [seconds(partial(study, catalog)) for _ in range(3)]
    print(f"Fair points for borderlands: {median(times):.0f} s")
    table = study(catalog)
    print(table.accuracy)
    fair = table.repriced()
    print("Repriced, and measured again:", study(fair, seed=1).units, sep="\n")
    for unit in fair.units:
        top = study(scaled(fair, unit, 0.5), seed=1).units.reset_index().iloc[0]
        print(f"With {unit} at half price, the most flagged is {top['unit']}: {top['verdict']}")


def soundness() -> None:
    """With every price right, any verdict is false."""
    catalog, maps = bf.load("borderlands"), [bf.load(name) for name in MAPS]
    recruiter = ListSampler(catalog, maps, LIMIT, 0)
    paid = purchases([recruiter.draw() for _ in range(LISTS)], catalog)
    worth, covered, false = np.array([each.points for each in prices(catalog)]), [], 0
    for seed in range(REPLICATIONS):
        record = synthetic_record(np.random.default_rng(seed).permutation(paid), worth, seed)
        rows = price_table(catalog, record, seed, "", "").dropna(subset="suggested").sort_index()
        covered.append(rows["current"].between(rows["suggested_low"], rows["suggested_high"]))
        false += rows["verdict"].isin([CHEAP, DEAR]).any()
    print(f"Coverage: {np.mean(covered):.1%}; false verdicts in {false} of {REPLICATIONS} tables")


if __name__ == "__main__":
    growth()
    fair_points()
    soundness()
