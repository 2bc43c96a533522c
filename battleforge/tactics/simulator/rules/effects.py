"""What each type of effect does, at once and as turns pass. Its twin has the same name."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import Design, Record, State
from battleforge.tactics.simulator.rules.combat import effect_damage
from battleforge.tactics.simulator.rules.movement import take_off_board
from battleforge.tactics.simulator.rules.queries import changed_stat, falls_on, restored
from battleforge.tactics.simulator.rules.shoving import shove

_STAT_CHANGES = (codes.CHANGE_ATTACK, codes.CHANGE_DEFENSE, codes.CHANGE_SPEED)
_HEALTH_OVER_TIME = (codes.SHIELD, codes.POISON, codes.REGENERATE)


@compiled
def apply_effects(
    design: Design, state: State, by: int, source: Record, area: int, aim: int, origin: int
) -> None:
    """Those of an ability or a weapon. `area` has a bit for each unit in it."""
    giver = state.units[by]
    for position in range(source.first_effect, source.end_effect):
        effect, movers = design.effects[position], 0
        for index in each_bit(area | 1 << by):
            unit = state.units[index]
            is_reached = area >> index & 1 and falls_on(effect, unit.team == giver.team)
            if unit.health == 0 or not (index == by if effect.side == codes.SELF else is_reached):
                continue
            if effect.type == codes.DEAL_DAMAGE:
                hurt(state, giver, index, effect_damage(design, effect.value, unit, unit.tile))
            elif effect.type == codes.PIERCE:
                hurt(state, giver, index, effect.value)
            elif effect.type == codes.RESTORE_HEALTH:
                _heal(giver, unit, effect.value)
            elif effect.type == codes.APPLY_BUFF:
                unit.bonus = effect.value
            elif effect.type in (codes.PUSH, codes.PULL):
                movers |= 1 << index
            elif effect.type in _STAT_CHANGES or effect.type in _HEALTH_OVER_TIME:
                _give(state, by, index, effect, position)
            else:
                raise NotImplementedError("The simulator's rules lack a type of effect.")
        if movers:
            start = aim if effect.side == codes.SELF else origin
            shove(
                design, state, movers, start, 1 if effect.type == codes.PUSH else -1, effect.value
            )


@inlined
def hurt(state: State, attacker: Record, index: int, amount: int) -> None:
    unit = state.units[index]
    if unit.shield > 0:
        for position in range(unit.lasting):
            entry = state.lasting[index, position]
            stopped = min(amount, entry.value) if entry.type == codes.SHIELD else 0
            entry.value -= stopped
            amount -= stopped
    _wound(state, attacker, index, amount)
    if unit.lasting > 0:
        _refresh_stats(state, index)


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
        take_off_board(state, index)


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
    entry.clock = (
        unit.team if effect.type in (codes.REGENERATE, codes.POISON) else state.units[by].team
    )
    unit.lasting += 1
    _refresh_stats(state, index)


@compiled
def tick(state: State, index: int, team: int) -> None:
    """What the start of a team's turn does to the lasting effects of any unit."""
    unit = state.units[index]
    for kind in (codes.REGENERATE, codes.POISON):
        for position in range(unit.lasting):
            entry = state.lasting[index, position]
            if entry.type == kind and entry.clock == team and unit.health > 0:
                if kind == codes.REGENERATE:
                    _heal(state.units[entry.by], unit, entry.value)
                else:
                    _wound(state, state.units[entry.by], index, entry.value)
    for position in range(unit.lasting):
        entry = state.lasting[index, position]
        entry.turns -= entry.turns > 0 and entry.clock == team
    _refresh_stats(state, index)


@compiled
def _refresh_stats(state: State, index: int) -> None:
    """Drop what has run out, and set the unit's stats to match."""
    unit, kept = state.units[index], 0
    attack = defense = speed = shield = 0
    for position in range(unit.lasting):
        entry = state.lasting[index, position]
        if unit.health > 0 and entry.value != 0 and entry.turns != 0:
            attack += entry.value * (entry.type == codes.CHANGE_ATTACK)
            defense += entry.value * (entry.type == codes.CHANGE_DEFENSE)
            speed += entry.value * (entry.type == codes.CHANGE_SPEED)
            shield += entry.value * (entry.type == codes.SHIELD)
            state.lasting[index, kept] = entry
            kept += 1
    unit.lasting, unit.shield, unit.attack_change = kept, shield, attack
    unit.attack = changed_stat(unit.base_attack, attack)
    unit.defense = changed_stat(unit.base_defense, defense)
    unit.speed = changed_stat(unit.base_speed, speed)
