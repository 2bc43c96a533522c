"""Every archetype against every other: one exchange, and a fight to the death."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from battleforge.analysis.results.study_table import TextDisplay
from battleforge.analysis.tactics.exact.fights import ROUNDS, Armed, Fights, distance_for
from battleforge.analysis.tactics.exact.pairs import arms, checked_catalog
from battleforge.core.text.words import chance_in_words, listed
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.simulator.duels.table import own_duels

PAIRING = ["attacker", "weapon", "defender", "terrain"]
MEANS, CHANCES = ["dealt", "taken"], ["kill", "death", "win", "lose", "undecided"]
COLUMNS = [*PAIRING, "distance", *MEANS, *CHANCES, "is_exact"]
CLOSE = 0.005  # chances that differ by less count as the same

CAPTION = (
    "Dealt, taken, kill and death are for one exchange, from full health. Win, lose and undecided "
    f"are for a fight to the death: the two take turns to attack, for up to {ROUNDS} rounds."
)
CAVEAT = (
    "A duel leaves out speed, range, abilities, friends and price, any of which may make up for it."
)


class Duels(TextDisplay, pd.DataFrame):
    """Anything made from it, such as a selection of its rows, is a plain DataFrame."""

    _metadata: ClassVar[list[str]] = []  # pandas lets a subclass have only these attributes

    @property
    def beaten(self) -> pd.DataFrame:
        """For each archetype, those that it is `beaten_by` and `outclassed_by`.

        One beats another if it wins more often than not, whoever begins and on every terrain, with
        the best weapon for each. It outclasses it if it also does as well against every third.
        A terrain counts only for two that can both enter it. One that has no attack is not judged.
        """
        names = list(self["attacker"].unique())
        win, lose = (best_chances(self, names, column) for column in ("win", "lose"))
        # By terrain and by who begins, the row's chance and lead against the column.
        wins = np.concatenate([win, lose.swapaxes(1, 2)])
        leads = np.concatenate([win - lose, (lose - win).swapaxes(1, 2)])
        counts = np.tile(self._can_meet(names), (2, 1, 1))
        beats, rows = ((wins > 0.5 + 1e-9) | ~counts).all(axis=0) & counts.any(axis=0), []
        for at, name in enumerate(names):
            stronger, better = np.flatnonzero(beats[:, at]).tolist(), []
            for other in stronger:
                gains = (leads[:, other] - leads[:, at]) * (counts[:, other] & counts[:, at])
                thirds = np.delete(gains, [at, other], axis=1)
                better += [other] * bool((thirds > -CLOSE).all())
            rows.append((name, *(", ".join(names[i] for i in each) for each in (stronger, better))))
        table = pd.DataFrame(rows, columns=["archetype", "beaten_by", "outclassed_by"])
        return table.set_index("archetype")

    def _can_meet(self, names: list[str]) -> np.ndarray[Any, Any]:
        """By terrain, attacker and defender."""
        closed, armed = self.attrs.get("closed", {}), {*self["attacker"][self["distance"].notna()]}
        terrains = self["terrain"].unique()
        places = product(terrains, names)
        listing = [name in armed and each not in closed.get(name, ()) for each, name in places]
        fights = np.array(listing, bool).reshape(len(terrains), len(names))
        return np.asarray(fights[:, :, None] & fights[:, None, :])

    def _shown(self) -> list[str | pd.DataFrame]:
        if self.empty or [*self.columns] != COLUMNS or {*self.dtypes[CHANCES]} != {np.dtype(float)}:
            return [pd.DataFrame(self)]  # the designer may have changed it in place
        beaten = self.beaten
        beaten = beaten[beaten["beaten_by"] != ""]
        parts: list[str | pd.DataFrame] = [CAPTION, duels_text(self), beaten_text(beaten)]
        return parts if beaten.empty else [*parts, beaten]


def duels(design: Catalog | Scenario) -> Duels:
    """A row for each `attacker`, `weapon`, `defender` and `terrain`, on which both stand.

    `dealt`, `taken`, `kill` and `death` are the odds of one exchange at that `distance`, from full
    health in round 1. `win`, `lose` and `undecided` are the attacker's chances if they then take
    turns to attack until one falls, the defender with its best weapon. Turn triggers run, nobody
    moves, and no ability is used. `.beaten` names the archetypes that another always beats.
    """
    catalog = checked_catalog(design)
    rows = own_duels(catalog) if catalog.combat else _plain_duels(catalog)
    table = pd.DataFrame(list(rows), columns=COLUMNS)
    numbers = dict.fromkeys([*MEANS, *CHANCES], float)
    result = Duels(table.astype({"distance": "Int64", **numbers, "is_exact": bool}))
    closed = {
        each: {*catalog.passable} - {*catalog.entry_costs(each)} for each in catalog.archetypes
    }
    result.attrs["closed"] = {name: sorted(each) for name, each in closed.items() if each}
    return result


def _plain_duels(catalog: Catalog) -> Iterator[tuple[Any, ...]]:
    def first_alike(name: str) -> str:
        """Unless a script can tell them apart, terrains differ only in defense and cover."""
        facts = {key: (each.defense, each.cover) for key, each in catalog.terrain.items()}
        alike = (each for each in catalog.passable if facts[each] == facts[name])
        return name if catalog._programs.reads("unit") & {"terrain"} else next(alike)

    armed = [Armed(name, each) for name in catalog.archetypes for each in arms(catalog, name)]
    fights = [*product(armed, armed)]

    @cache
    def figures_on(terrain: str) -> dict[tuple[Armed, str], list[float]]:
        """With the defender's best weapon."""
        options = defaultdict(list)
        odds = Fights(catalog, terrain).odds(fights).round(12).tolist()
        for (one, other), figures in zip(fights, odds, strict=True):
            options[one, other.archetype].append(figures)
        return {key: min(each, key=_lead) for key, each in options.items()}

    terrains = {name: first_alike(name) for name in catalog.passable}
    for one, defender, (terrain, alike) in product(armed, catalog.archetypes, terrains.items()):
        distance = distance_for(catalog, one.weapon)
        yield *one, defender, terrain, distance, *figures_on(alike)[one, defender]


def _lead(figures: list[float]) -> float:
    *_, win, lose, _, _ = figures
    return win - lose


def with_best_weapons(table: pd.DataFrame) -> pd.DataFrame:
    """For each attacker, defender and terrain, the row in which the attacker does best."""
    rows = pd.DataFrame(table).reset_index(drop=True)
    merit = (rows["win"] - rows["lose"]).round(9) + 1e-10 * rows["distance"].notna()
    pairings = [rows[key] for key in ("attacker", "defender", "terrain")]
    return rows.loc[merit.groupby(pairings, sort=False).idxmax()]


def best_chances(table: pd.DataFrame, names: list[str], column: str) -> np.ndarray[Any, Any]:
    """By terrain, attacker and defender."""
    chances = with_best_weapons(table).set_index(["terrain", "attacker", "defender"])[column]
    terrains = table["terrain"].unique()
    every = pd.MultiIndex.from_product([terrains, names, names])
    return chances.reindex(every).to_numpy(float).reshape(len(terrains), len(names), len(names))


def chance_text(chance: float) -> str:
    return chance_in_words(chance, is_certain=min(chance, 1 - chance) <= 1e-9)


def duels_text(table: pd.DataFrame) -> pd.DataFrame:
    """For a reader, without the columns that say nothing."""
    rows = pd.DataFrame(table[PAIRING]).astype(object).fillna("")
    rows["distance"] = table["distance"].astype(object).fillna("out of reach")
    rows[MEANS] = table[MEANS].map(lambda mean: f"{round(mean, 1) + 0:.1f}")
    rows[CHANCES] = table[CHANCES].map(chance_text)
    rows["note"] = np.where(table["is_exact"], "", "sampled")
    return rows.loc[:, (rows != "").any()]


def beaten_text(beaten: pd.DataFrame) -> str:
    """About the rows of `Duels.beaten` that name somebody."""
    if beaten.empty:
        return "No archetype beats another whoever begins and on every terrain."
    outclassed = [str(name) for name in beaten.index[beaten["outclassed_by"] != ""]]
    verdict = "None is outclassed."
    if outclassed:
        verdict = f"Outclassed: {listed(outclassed)}."
    return (
        f"{verdict} An archetype is beaten by another that wins more often than not, whoever "
        "begins and on every terrain that both can enter, each with its best weapon. It is "
        "outclassed if that other also does at least as well against every third archetype. "
        f"{CAVEAT}"
    )
