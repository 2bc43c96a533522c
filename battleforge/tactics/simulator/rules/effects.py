"""The twin of `tactics.impacts` and `tactics.resolution`."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.encoding.layout import (
    APPLY_BUFF,
    CASTER,
    CHANGE_ATTACK,
    CHANGE_DEFENSE,
    CHANGE_SPEED,
    DEAL_DAMAGE,
    PIERCE,
    POISON,
    PULL,
    PUSH,
    REGENERATE,
    RESTORE_HEALTH,
    SHIELD,
    Arena,
    Record,
    State,
)
from battleforge.tactics.simulator.rules.movement import lift
from battleforge.tactics.simulator.rules.queries import (
    changed_stat,
    damage_to,
    restored,
    spreads_to,
)
from battleforge.tactics.simulator.rules.shoving import shove


@compiled
def cast(
    arena: Arena, state: State, by: int, first: int, end: int, area: int, aim: int, origin: int
) -> None:
    """Resolve the effects from `first` up to `end`. `area` has a bit for each unit in it."""
    giver = state.units[by]
    for position in range(first, end):
        effect, movers = arena.effects[position], 0
        for index in each_bit(area | 1 << by):
            unit = state.units[index]
            is_reached = area >> index & 1 and spreads_to(effect, unit.team == giver.team)
            if unit.health == 0 or not (index == by if effect.side == CASTER else is_reached):
                continue
            if effect.type in (DEAL_DAMAGE, PIERCE):
                is_piercing = effect.type == PIERCE
                amount = effect.value if is_piercing else damage_to(arena, unit, effect.value)
                hurt(state, giver, index, amount)
            elif effect.type == RESTORE_HEALTH:
                _heal(giver, unit, effect.value)
            elif effect.type == APPLY_BUFF:
                unit.bonus = effect.value
            elif effect.type in (PUSH, PULL):
                movers |= 1 << index
            else:
                _give(state, by, index, effect, position)
        if movers:
            start = aim if effect.side == CASTER else origin
            shove(arena, state, movers, start, 1 if effect.type == PUSH else -1, effect.value)


@inlined
def hurt(state: State, attacker: Record, index: int, amount: int) -> None:
    unit = state.units[index]
    if unit.shield > 0:
        for position in range(unit.lasting):
            entry = state.lasting[index, position]
            stopped = min(amount, entry.value) if entry.type == SHIELD else 0
            entry.value -= stopped
            amount -= stopped
    _wound(state, attacker, index, amount)
    if unit.lasting > 0:
        _tidy(state, index)


@inlined
def _wound(state: State, attacker: Record, index: int, amount: int) -> None:
    unit = state.units[index]
    lost = min(amount, unit.health)
    unit.health -= lost
    unit.damage_taken += lost
    if attacker.team != unit.team:
        attacker.damage_dealt += lost
        attacker.kills += unit.health == 0
    if unit.health == 0:
        lift(state, index)


@inlined
def _heal(healer: Record, unit: Record, value: int) -> None:
    amount = restored(value, unit.health, unit.max_health)
    unit.health += amount
    if healer.team == unit.team:
        healer.healing += amount


@inlined
def _give(state: State, by: int, index: int, effect: Record, source: int) -> None:
    unit = state.units[index]
    for position in range(unit.lasting):
        if state.lasting[index, position].source == source:
            state.lasting[index, position].turns = 0
    entry = state.lasting[index, unit.lasting]
    entry.type, entry.value, entry.turns = effect.type, effect.value, effect.turns
    entry.source, entry.by = source, by
    entry.clock = unit.team if effect.type in (REGENERATE, POISON) else state.units[by].team
    unit.lasting += 1
    _tidy(state, index)


@compiled
def tick(state: State, index: int, team: int) -> None:
    """What the start of a team's turn does to the lasting effects of any unit."""
    unit = state.units[index]
    for kind in (REGENERATE, POISON):
        for position in range(unit.lasting):
            entry = state.lasting[index, position]
            if entry.type == kind and entry.clock == team and unit.health > 0:
                if kind == REGENERATE:
                    _heal(state.units[entry.by], unit, entry.value)
                else:
                    _wound(state, state.units[entry.by], index, entry.value)
    for position in range(unit.lasting):
        entry = state.lasting[index, position]
        entry.turns -= entry.turns > 0 and entry.clock == team
    _tidy(state, index)


@compiled
def _tidy(state: State, index: int) -> None:
    """Drop what has run out, and set the unit's stats to match."""
    unit, kept = state.units[index], 0
    attack = defense = speed = shield = 0
    for position in range(unit.lasting):
        entry = state.lasting[index, position]
        if unit.health > 0 and entry.value != 0 and entry.turns != 0:
            attack += entry.value * (entry.type == CHANGE_ATTACK)
            defense += entry.value * (entry.type == CHANGE_DEFENSE)
            speed += entry.value * (entry.type == CHANGE_SPEED)
            shield += entry.value * (entry.type == SHIELD)
            state.lasting[index, kept] = entry
            kept += 1
    unit.lasting, unit.shield, unit.attack_change = kept, shield, attack
    unit.attack = changed_stat(unit.base_attack, attack)
    unit.defense = changed_stat(unit.base_defense, defense)
    unit.speed = changed_stat(unit.base_speed, speed)
