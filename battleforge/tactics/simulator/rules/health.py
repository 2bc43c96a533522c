"""Losing and regaining health, and the stats that follow from a unit's lasting effects."""

from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import Record, State
from battleforge.tactics.simulator.rules.movement import take_off_board
from battleforge.tactics.simulator.rules.queries import changed_stat, restored


@inlined
def hurt(state: State, attacker: Record, index: int, amount: int) -> None:
    unit = state.units[index]
    if unit.shield > 0:
        for position in range(unit.lasting):
            entry = state.lasting[index, position]
            stopped = min(amount, entry.value) if entry.type == codes.SHIELD else 0
            entry.value -= stopped
            amount -= stopped
    wound(state, attacker, index, amount)
    if unit.lasting > 0:
        refresh_stats(state, index)


@inlined
def wound(state: State, attacker: Record, index: int, amount: int) -> None:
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
def heal(healer: Record, unit: Record, value: int) -> None:
    amount = restored(value, unit.health, unit.max_health)
    unit.health += amount
    if healer.team == unit.team:
        healer.healing += amount


@compiled
def refresh_stats(state: State, index: int) -> None:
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
