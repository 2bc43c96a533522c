"""Dice for the interpreter: rolled, or else made to fall each way in turn."""

import numpy as np

from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.splitmix import output
from battleforge.formulas import arithmetic
from battleforge.formulas.machine import layout
from battleforge.formulas.machine.layout import Array, Machine

_held = inlined(arithmetic.held)


@compiled
def roll(machine: Machine, op: int, dice: int, sides: int, limit: int) -> int:
    status, total = machine.status[0], 0
    dice, sides = _held(dice, 0, arithmetic.MOST_DICE), _held(sides, 1, arithmetic.MOST_SIDES)
    if status.is_counting:
        return _planned(machine, op, dice, sides, limit)
    for _ in range(dice):
        face = int(np.int64(output(status.seed, status.rolled) % np.uint64(sides))) + 1
        status.rolled += 1
        if op == layout.ROLL_TOTAL:
            total += face
        else:
            total += face >= limit if op == layout.ROLL_AT_LEAST else face <= limit
    return total


@inlined
def plan_next_way(machine: Machine) -> bool:
    """After a run: the last roll that has another option takes it. False if none has."""
    status = machine.status[0]
    while status.planned > 0:
        branch = machine.branches[status.planned - 1]
        branch.taken += 1
        if branch.taken < branch.options:
            return True
        status.planned -= 1
    return False


@compiled
def _planned(machine: Machine, op: int, dice: int, sides: int, limit: int) -> int:
    status = machine.status[0]
    depth, faces = status.depth, sides + 1 - limit if op == layout.ROLL_AT_LEAST else limit
    if op != layout.ROLL_TOTAL and not 0 < faces < sides:
        return dice * (faces > 0)
    options = dice * (sides - 1 if op == layout.ROLL_TOTAL else 1) + 1
    if depth == len(machine.branches) or options > layout.MOST_OPTIONS:
        status.is_exact = False
        return dice
    branch, chances = machine.branches[depth], machine.branch_chances[depth]
    if depth == status.planned:
        branch.taken, branch.options, branch.lowest = 0, options, dice * (op == layout.ROLL_TOTAL)
        status.planned += 1
        if op == layout.ROLL_TOTAL:
            _fill_totals(chances, dice, sides)
        else:
            _fill_successes(chances, dice, faces / sides)
    status.depth += 1
    status.chance *= chances[branch.taken]
    return int(branch.lowest + branch.taken)


@inlined
def _fill_totals(chances: Array, dice: int, sides: int) -> None:
    chances[0] = 1.0
    for rolled in range(dice):
        highest = rolled * (sides - 1)
        for total in range(highest + sides - 1, -1, -1):
            chance = 0.0
            for before in range(max(0, total - sides + 1), min(total, highest) + 1):
                chance += chances[before]
            chances[total] = chance / sides


@inlined
def _fill_successes(chances: Array, dice: int, each: float) -> None:
    chances[0] = 1.0
    for rolled in range(dice):
        chances[rolled + 1] = 0.0
        for hits in range(rolled + 1, 0, -1):
            chances[hits] = chances[hits] * (1 - each) + chances[hits - 1] * each
        chances[0] *= 1 - each
