"""The counterparts in two scenarios.

A battle of army lists names its teams after the lists, and numbers the models of a kind through
both teams. So a change to one list can rename its team, and renumber the other's models.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from battleforge.analysis.parameters.counterparts import (
    Counterparts,
    counterparts,
    named_like,
    same_units,
)
from battleforge.core.model.documents import Source
from battleforge.core.model.file_model import Data
from battleforge.core.text.words import counted
from battleforge.tactics.model.changes.team_changes import renamed_teams
from battleforge.tactics.model.scenario import Placement, Scenario

Row = tuple[str, Any, Any, str, bool]
Units = Sequence[Placement]


@dataclass(frozen=True)
class _Renamed(Source):
    old_names: tuple[str, ...] = ()


@named_like.register
def _named_like(before: Scenario, after: Any) -> Scenario:
    if not isinstance(after, Scenario) or len(before.teams) != len(after.teams):
        return before
    if before.teams.keys() == after.teams.keys():
        return before
    renamed = _with(before, renamed_teams(before, after.team_ids))
    return renamed._with_source(_Renamed(old_names=before.team_ids))


@same_units.register
def _same_units(before: Scenario, after: Scenario) -> dict[str, str]:
    before, kinds = _named_like(before, after), _renumbered_kinds(before, after)
    old, new = ({unit.id for _, unit in each.placements()} for each in (before, after))
    found = {each: each for each in old & new if model_kind(each) not in kinds}
    for team in before.teams.keys() & after.teams.keys():
        was, now = before.teams[team].units, after.teams[team].units
        for kind in kinds:
            pairs = _paired(_of_kind(was, kind), _of_kind(now, kind))
            found |= {key: unit.id for key, unit in pairs.items()}
        # One that stands where it did, with the same archetype, has only been given a new id.
        added = {(u.at, u.archetype): u.id for u in now if u.id not in found.values()}
        gone = (u for u in was if u.id not in found and (u.at, u.archetype) in added)
        found |= {unit.id: added[unit.at, unit.archetype] for unit in gone}
    return found


@counterparts.register
def _counterparts(before: Scenario, after: Any) -> Counterparts:
    before = _named_like(before, after)
    if not isinstance(after, Scenario) or before.teams.keys() != after.teams.keys():
        return Counterparts(before, after)
    rows, kinds = list(_renames(before)), _renumbered_kinds(before, after)
    was, now = {}, {}
    for team in after.teams:
        old, new = before.teams[team].units, after.teams[team].units
        pairs: dict[str, Placement] = {}
        for kind in kinds:
            lost, gained = _of_kind(old, kind), _of_kind(new, kind)
            pairs |= _paired(lost, gained)
            if len(lost) != len(gained):
                rows.append(_resized(team, kind, len(lost), len(gained)))
        # A list fills its zone in a fixed order, so a model more or less moves all those after it.
        is_refilled = all(a.at == b.at for a, b in zip(old, new, strict=False))
        moved = [u.id for u in old if u.id in pairs and u.at != pairs[u.id].at]
        if is_refilled and moved:
            text = f"{team}: {counted(len(moved), 'model')} placed elsewhere as a result"
            rows.append((f"teams.{team}.units", None, None, text, True))
        taken_over = {"id", "at"} if is_refilled else {"id"}
        was[team] = [
            u.model_copy(update={key: getattr(pairs[u.id], key) for key in taken_over})
            if u.id in pairs
            else u
            for u in old
            if u.id in pairs or model_kind(u.id) not in kinds
        ]
        kept = {unit.id for unit in pairs.values()}
        now[team] = [u for u in new if u.id in kept or model_kind(u.id) not in kinds]
    if not kinds:
        return Counterparts(before, after, tuple(rows))
    return Counterparts(_with_units(before, was), _with_units(after, now), tuple(rows))


def _renames(before: Scenario) -> Iterator[Row]:
    if isinstance(before._source, _Renamed):
        old_names = before._source.old_names
        for old, new in zip(old_names, before.teams, strict=True):
            met_itself = new in old_names and new == model_kind(old)  # and so was numbered
            if old != new and not met_itself:
                yield f"teams.{new}", old, new, f"{new} takes the side that {old} had", False


def model_kind(unit_id: str) -> str | None:
    """`raiders` for `raiders-2`."""
    numbered = re.fullmatch(r"(.+)-[0-9]+", unit_id)
    return numbered[1] if numbered else None


def _of_kind(units: Units, kind: str) -> list[Placement]:
    return [unit for unit in units if model_kind(unit.id) == kind]


def _renumbered_kinds(*versions: Scenario) -> list[str]:
    """Those numbered from 1 without a gap in each version. After a gap, ids were kept."""
    ids: dict[str, list[set[str]]] = defaultdict(lambda: [set() for _ in versions])
    for at, scenario in enumerate(versions):
        for _, unit in scenario.placements():
            if kind := model_kind(unit.id):
                ids[kind][at].add(unit.id)
    return [
        kind
        for kind, found in ids.items()
        if all(each == {f"{kind}-{n + 1}" for n in range(len(each))} for each in found)
    ]


def _paired(old: Units, new: Units) -> dict[str, Placement]:
    """Each old id's new unit: by id if those are unchanged, or else the same kit first."""
    by_id = {unit.id: unit for unit in new}
    if by_id.keys() == {unit.id for unit in old}:
        return by_id
    pairs, free = {}, list(new)
    for unit in old:
        if alike := next((each for each in free if _loadout(each) == _loadout(unit)), None):
            pairs[unit.id] = alike
            free.remove(alike)
    return pairs | dict(zip([u.id for u in old if u.id not in pairs], free, strict=False))


def _loadout(unit: Placement) -> object:
    return unit.model_dump(exclude={"id", "at"})


def _resized(team: str, kind: str, was: int, now: int) -> Row:
    if was and now:
        change = f"{was} -> {counted(now, 'model')}"
    else:
        change = f"{'added' if now else 'removed'} ({counted(was or now, 'model')})"
    return f"teams.{team}.units", was, now, f"{team}: {kind} {change}", False


def _with_units(scenario: Scenario, units: dict[str, list[Placement]]) -> Scenario:
    teams = {key: {**dict(team), "units": units[key]} for key, team in scenario.teams.items()}
    return _with(scenario, {"teams": teams})


def _with(scenario: Scenario, changes: Data) -> Scenario:
    kept = {key: getattr(scenario, key) for key in Scenario.model_fields}
    return Scenario.from_data(kept | changes, scenario.id)
