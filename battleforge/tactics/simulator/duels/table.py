"""The Python side of duels: it lists them, and the compiled code fills the rows."""

import os
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from threading import local
from typing import NamedTuple

import numpy as np

from battleforge.compiler.arguments import Packed
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.limits import MAX_STRIKES
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.odds.staging import Fighter, staged
from battleforge.tactics.simulator.duels.buffers import DUEL, new_duelling
from battleforge.tactics.simulator.duels.fights import MOST_ROUNDS, count_duels
from battleforge.tactics.simulator.encoding.layout import Array
from battleforge.tactics.simulator.encoding.own_tables import OwnTables

PIECE = 32  # duels that a thread counts at a time. An interrupt waits for no more


class Duel(NamedTuple):
    attacker: str
    weapon: str | None
    defender: str
    terrain: str
    distance: int | None  # None if the weapon never reaches
    dealt: float
    taken: float
    kill: float
    death: float
    win: float
    lose: float
    undecided: float
    is_exact: bool


def own_duels(design: Catalog | Scenario) -> list[Duel]:
    """For a valid design with `[combat]`, as `bf.exact.duels` describes them."""
    catalog = design.catalog if isinstance(design, Scenario) else design
    terrains = [*design.passable]
    if not terrains or not catalog.archetypes:
        return []
    fighters = [Fighter(name, terrains[0]) for name in catalog.archetypes]
    pairs = [staged(design, each, each).units for each in fighters]
    units = [*pairs[0], *(attacker for attacker, _ in pairs)]  # after the two that fight
    tables = OwnTables(catalog, design._programs, units, terrains, MOST_ROUNDS)
    rows = range(2, len(units))
    slots = tables.rules.first_slots.tolist()
    arms = [(row, slot) for row in rows for slot in range(slots[row], slots[row + 1])]
    listed = [(*arm, *rest) for arm in arms for rest in product(rows, range(len(terrains)))]
    exchanges = np.zeros(len(listed), DUEL)
    for key, column in zip(
        ("attacker", "slot", "defender", "terrain"), np.array(listed).T, strict=True
    ):
        exchanges[key] = column
    exchanges["is_exact"] = True
    counter = _Counter(tables, tables.like_terrains(terrains, design._programs.by_path.values()))
    counter.fill(exchanges)
    fights = _with_replies(exchanges, np.array([unit.max_health for unit in units]))
    counter.fill(fights)
    wins, losses = (fights[key] - fights["both_fall"] for key in ("kill", "death"))
    figures = [*(exchanges[key] for key in ("dealt", "taken", "kill", "death")), wins, losses]
    numbers = np.column_stack([*figures, np.maximum(0, 1 - wins - losses)]).round(12) + 0.0
    names = [
        (units[one].archetype, tables.weapon_ids[slot], units[other].archetype, terrains[terrain])
        for one, slot, other, terrain in listed
    ]
    distances = [distance or None for distance in exchanges["distance"].tolist()]
    are_exact = (exchanges["is_exact"] & fights["is_exact"]).tolist()
    return [
        Duel._make((*name, distance, *row, is_exact))
        for name, distance, row, is_exact in zip(
            names, distances, numbers.tolist(), are_exact, strict=True
        )
    ]


def _with_replies(exchanges: Array, healths: Array) -> Array:
    """The same duels to the death. The defender answers with its own best attack."""
    gains = exchanges["dealt"] / healths[exchanges["defender"]]
    gains -= exchanges["taken"] / healths[exchanges["attacker"]]
    ranked = np.argsort(
        -np.where(exchanges["distance"] > 0, gains.round(9), -np.inf), kind="stable"
    )
    pairings = exchanges[["attacker", "defender", "terrain"]].tolist()
    best = {pairings[at]: at for at in ranked[::-1].tolist()}
    replies = exchanges[[best[other, one, terrain] for one, other, terrain in pairings]]
    fights = exchanges.copy()
    fights["reply_slot"], fights["reply_distance"] = replies["slot"], replies["distance"]
    fights["is_to_death"] = True
    return fights


class _Counter(local):
    """Each thread has memory of its own."""

    def __init__(self, tables: OwnTables, like_terrains: list[int]) -> None:
        self._work = Packed(new_duelling(tables.rules, tables.opening, MAX_STRIKES))
        self._first_alike = np.array(like_terrains)

    def fill(self, duels: Array) -> None:
        self._fill_piece(duels[:0])  # so that the threads do not each wait for a compile
        # Terrains that no formula tells apart are counted once.
        alike = duels.copy()
        alike["terrain"] = self._first_alike[duels["terrain"]]
        new, positions = np.unique(alike, return_inverse=True)
        pool = ThreadPoolExecutor(os.cpu_count())
        try:
            pieces = (new[start : start + PIECE] for start in range(0, len(new), PIECE))
            for _ in pool.map(self._fill_piece, pieces):
                pass
        finally:
            pool.shutdown(cancel_futures=True)
        terrains = duels["terrain"].copy()
        duels[:] = new[positions]
        duels["terrain"] = terrains

    def _fill_piece(self, duels: Array) -> None:
        count_duels(self._work, duels)
