"""Where the enemy could strike in its next turn: by one move at most, and an attack or ability.

Each enemy is taken alone, with all other units standing where they are.
"""

from collections.abc import Collection, Hashable, Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from battleforge.tactics.grid.board import Tile, path_to
from battleforge.tactics.grid.sight import FACINGS, has_line, is_ahead
from battleforge.tactics.model.entries import Ability
from battleforge.tactics.odds.foresight import after_travel, turns_ahead
from battleforge.tactics.odds.reach import Reach, as_reach_sees
from battleforge.tactics.rules import skirmish
from battleforge.tactics.rules.actions import Attack, Move, Shoot
from battleforge.tactics.rules.legality import refusal, why_cannot_use
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.movement import destinations, entry_costs, routes
from battleforge.tactics.rules.resolving.exchange import weapons_of
from battleforge.tactics.rules.turns import ready_for_turn
from battleforge.tactics.rules.units import Unit


class _Start(NamedTuple):
    """An enemy as it is about to strike."""

    match: Match
    unit: Unit
    path: list[Tile]  # the tiles that it entered on its way
    kind: Hashable = ()  # as its reach sees it
    is_dash: bool = False  # a run or a charge


class Threats:
    """To the team that is to play. The enemies in `holding` never move."""

    def __init__(self, match: Match, holding: Collection[str] = ()) -> None:
        self.match, self.holding, self._board = match, holding, match.design.board
        self._reaches: dict[Hashable, Reach] = {}
        self._within = cache(lambda centre, radius: frozenset(self._board.within(centre, radius)))
        # The pointer asks again and again.
        self.tiles, self.attackers = cache(self._tiles), cache(self._attackers)
        self._kept_starts, self._victims = cache(self._starts_without), cache(self._kinds_of_victim)

    def moves(self, enemy_id: str) -> set[Tile]:
        """Where it could stand after one move, or none."""
        return {each.unit.at for each in self._kept_starts(enemy_id, None) if not each.is_dash}

    def _tiles(self, enemy_id: str | None = None, victim_id: str | None = None) -> set[Tile]:
        """Where that enemy, or any, could strike that unit if it went there, or else any unit.

        A tile with one of the team on it counts if that one could be struck.
        """
        left = set(self._board)
        for each in self._turns if enemy_id is None else [enemy_id]:
            left -= self._among(left, each, victim_id)
        return set(self._board) - left

    def threatening(self, tile: Tile, victim_id: str | None = None) -> list[Unit]:
        """The enemies that have it among their `tiles`."""
        able = (each for each in self._turns if self._among({tile}, each, victim_id))
        return [*map(self.match.unit, able)]

    def _among(self, tiles: set[Tile], enemy_id: str, victim_id: str | None) -> set[Tile]:
        living = [unit for unit in self.match.units if unit.is_alive]
        team = (unit for unit in living if unit.team == self.match.active_team)
        found = {unit.at for unit in team if unit.at in tiles and self._can_strike(enemy_id, unit)}
        free = tiles - {unit.at for unit in living}
        for victim, open_to_it in self._victims(victim_id):
            left = (free & open_to_it) - found
            if victim_id is None:
                found |= self._struck(self._kept_starts(enemy_id, None), victim, left)
            elif left:
                found |= self._struck_after_leaving(enemy_id, victim, left)
        return found

    def _kinds_of_victim(self, victim_id: str | None) -> list[tuple[Unit, set[Tile]]]:
        """One for all that are reached alike, with the tiles that any of them can enter."""
        match, alike = self.match, dict[Hashable, tuple[Unit, set[Tile]]]()
        for unit in match.units:
            if unit.is_alive and unit.team == match.active_team and victim_id in (None, unit.id):
                costs, kind = entry_costs(match, unit), as_reach_sees(match.design, unit)
                _, tiles = alike.setdefault(kind, (unit._with(is_hidden=False), set()))
                tiles.update(tile for tile in self._board if self._board.terrain_id(tile) in costs)
        return [*alike.values()]

    def _attackers(self, victim_id: str) -> list[Unit]:
        """The enemies that could strike it where it stands."""
        victim = self.match.unit(victim_id)
        able = (each for each in self._turns if victim.is_alive and self._can_strike(each, victim))
        return [*map(self.match.unit, able)]

    def _can_strike(self, enemy_id: str, victim: Unit) -> bool:
        return bool(self._struck(self._kept_starts(enemy_id, None), victim, {victim.at}))

    @cached_property
    def _turns(self) -> dict[str, Match]:
        """For each enemy, this match with that one as its next turn will find it, and to play."""
        match, turns = self.match, dict[str, Match]()
        enemies = [u.id for u in match.units if u.is_alive and u.team != match.active_team]
        for later in turns_ahead(match):
            for unit in (later.unit(each) for each in enemies if each not in turns):
                if unit.id in later.active_units or not unit.is_alive:
                    turns[unit.id] = _to_play(match, unit, later.round)
                elif later.is_over:  # if nobody acts, but somebody may yet
                    turns[unit.id] = _to_play(match, ready_for_turn(unit, True), later.round)
            if len(turns) == len(enemies):
                return {each: turns[each] for each in enemies}
        return {}

    def _starts_without(self, enemy_id: str, absent: str | None) -> list[_Start]:
        if (match := self._turns.get(enemy_id)) is None:
            return []
        return [*self._starts(match, enemy_id, absent)]

    def _starts(self, match: Match, enemy_id: str, absent: str | None = None) -> Iterator[_Start]:
        """The `absent` unit is in nobody's way."""
        unit = match.unit(enemy_id)
        if not unit.is_alive:
            return
        yield _Start(match, unit, [], as_reach_sees(match.design, unit))
        if enemy_id in self.holding:
            return
        ground = match._with_units([match.unit(absent)._with(health=0)] if absent else [])
        ways = routes(ground, unit)
        for tile in destinations(ground, unit):
            after = after_travel(match, Move(enemy_id, tile))
            if (moved := after.unit(enemy_id)).is_alive:
                kind = as_reach_sees(match.design, moved)
                yield _Start(after, moved, path_to(ways, tile)[1:], kind)
        if match.design.catalog.rules.skirmish and not skirmish.why_cannot_dash(ground, unit):
            ways = skirmish.dash_routes(ground, unit)
            for tile in (each for each in ways if not ground.unit_at(each)):
                moved, path = unit._with(at=tile), path_to(ways, tile)[1:]
                yield _Start(match._with_units([moved]), moved, path, is_dash=True)

    def _struck(self, starts: Iterable[_Start], victim: Unit, tiles: set[Tile]) -> set[Tile]:
        left = set(tiles)
        for start in starts:
            if not left:
                break
            left -= self._struck_from(start, victim, left)
        return tiles - left

    def _struck_after_leaving(self, enemy_id: str, victim: Unit, tiles: set[Tile]) -> set[Tile]:
        """The victim no longer bars the ways that it did, and may bar others."""
        radius = int(self.match.design._programs.zone_of_control is not None)
        left, doubtful = set(tiles), set[Tile]()
        for start in self._kept_starts(enemy_id, victim.id):
            if struck := self._struck_from(start, victim, left):
                barring = set().union(*(self._within(each, radius) for each in start.path[:-1]))
                doubtful |= struck & barring
                left -= struck - barring
        for tile in doubtful & left:
            match = self._turns[enemy_id]._with_units([victim._with(at=tile)])
            left -= self._struck(self._starts(match, enemy_id), victim, {tile})
        return tiles - left

    def _struck_from(self, start: _Start, victim: Unit, tiles: set[Tile]) -> set[Tile]:
        match, unit = start.match, start.unit
        can_attack = not (start.is_dash and victim.is_hidden)
        found = set(self._attacked(start, victim, tiles) if can_attack else ())
        for name in unit.abilities:
            if not why_cannot_use(match, unit, name):
                ability = match.design.catalog.abilities[name]
                found |= self._in_areas(start, ability, victim, tiles - found)
        for name, reach in () if start.is_dash else skirmish.missiles(match, unit).items():
            near = (tiles - found) & self._within(unit.at, reach) - {unit.at}
            found |= {tile for tile in near if _can_shoot(start, name, victim._with(at=tile))}
        return found - {unit.at}

    def _attacked(self, start: _Start, victim: Unit, tiles: set[Tile]) -> Iterator[Tile]:
        match, unit, design = start.match, start.unit, start.match.design
        if not design.catalog.combat:
            yield from tiles & self._within(unit.at, 1)
            return
        for weapon in weapons_of(unit):
            attack = Attack(unit.id, victim.id, weapon)
            if (reach := self._reaches.get(key := (attack, start.kind))) is None:
                reach = self._reaches[key] = Reach(match, attack)
            near = tiles & self._within(unit.at, reach.farthest) - {unit.at}
            yield from (tile for tile in near if reach.covers(match, unit.at, tile))

    def _in_areas(
        self, start: _Start, ability: Ability, victim: Unit, tiles: set[Tile]
    ) -> set[Tile]:
        unit, found = start.unit, set[Tile]()
        farthest = 0 if ability.target == "self" else ability.range
        tiles = tiles & self._within(unit.at, farthest + ability.radius)
        if not (tiles and is_harmful(ability)):
            return found
        others = (u for u in start.match.units if u.is_alive and u.id != victim.id)
        friends, foes = set[Tile](), set[Tile]()
        for other in others:
            if other.team == unit.team or not other.is_hidden:
                (friends if other.team == unit.team else foes).add(other.at)
        for centre in self._within(unit.at, farthest):
            area = self._within(centre, ability.radius)
            if ability.target == "enemy" and centre not in foes:
                area = frozenset(() if victim.is_hidden else [centre])
            elif ability.target == "ally" and centre not in friends:
                continue
            new = (area & tiles) - found
            if new and (not ability.needs_sight or has_line(self._board, unit.at, centre)):
                found |= new
        return found


def is_harmful(ability: Ability) -> bool:
    return any(each.is_hostile and each.side in ("enemies", "all") for each in ability.all_effects)


def _to_play(match: Match, unit: Unit, round_number: int) -> Match:
    match = match._with_units([unit])
    return replace(match, active_team=unit.team, round=round_number, _turn_of=None)


def _can_shoot(start: _Start, weapon: str, victim: Unit) -> bool:
    """In place of a move, it may turn or come out of hiding."""
    unit = start.unit
    may_turn = not (start.path or unit.is_hidden)
    for facing in FACINGS if may_turn else [unit.facing]:
        if facing and is_ahead(unit.at, facing, victim.at):
            match = start.match._with_units([unit._with(facing=facing, is_hidden=False), victim])
            if not refusal(match, Shoot(unit.id, weapon, victim.id)):
                return True
    return False
