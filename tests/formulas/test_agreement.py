"""The Python evaluator, the compiled one and both ways of counting agree on generated scripts."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np
import pytest

from battleforge.compiler.kernels import entry_point
from battleforge.formulas.evaluation import Rolls, run
from battleforge.formulas.machine import counting, interpreter
from battleforge.formulas.machine.layout import own_copy
from battleforge.formulas.odds import Outcome, TooManyOutcomesError, Work, outcomes
from battleforge.formulas.tree import Roll
from battleforge.tactics.model.programs import COMBAT_PLACES
from battleforge.tactics.odds.counting import HIT_WORK, each_way
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.rules.resolving.scenes import Roles
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.encoder import Encoding
from battleforge.tactics.simulator.rules import scripts
from tests.own_rules import Writer, knight, own_arena

RED = [knight("r", 0, starting_health=7, flies=True), knight("s", 2, gait="horse", tags=["wing"])]
ARENA = own_arena(red=RED, blue=[knight("b", 3, starting_health=12, skill=-1)])
ROLES = Roles("r", "b", "bow", "sword", is_attacking=True)
STRIKER, TARGET, BOW, ITS_SWORD = 0, 2, 1, 4
MOST_WAYS = 3_000


@entry_point
def compiled_strike(design, state, spare, found):
    """It counts the outcomes on the spare machine, and then rolls on the state's."""
    machine, start = state.machine, design.own.programs[codes.STRIKE].start
    scripts.load_units(design, state, 0b111)
    scripts.set_roles(state, STRIKER, TARGET)
    scripts.set_weapons(design, machine, BOW, ITS_SWORD, True, False)
    for register in range(len(machine.registers)):
        spare.registers[register] = machine.registers[register]
    for row in range(3):
        for column in range(machine.end_set):
            spare.cells[row, column] = machine.cells[row, column]
    spare.status[0].one, spare.status[0].other = STRIKER, TARGET
    found[0] = counting.count_outcomes(spare, start, 100 * MOST_WAYS)
    found[1] = interpreter.run(machine, start)


def played(match, script, rolls):
    scene = replace(Resolution(match).scene(script, ROLES), rolls=rolls)
    result = run(script, scene)
    return Outcome(result, tuple(scene.names[owner][key] for owner, key in script.stats_set))


def by_every_roll(match, script):
    """None if there are too many ways."""
    with suppress(TooManyOutcomesError):
        return each_way(partial(played, match, script), Work(2 * MOST_WAYS * HIT_WORK))
    return None


def test_all_four_agree():
    with_dice = enumerated = 0
    for seed in range(200):
        writer = Writer(Random(seed), COMBAT_PLACES["strike"], dice=4)
        text = f"x = {writer.roll(writer.leaf)}\n{writer.script()}\ndamage += x % 5"
        match = ARENA.tweak({"combat.strike": text}).start("red", seed)
        script, encoding = match.design._programs.combat.strike, Encoding(match)
        state = encoding.state(match)
        machine, spare = state.machine, own_copy(state.machine, 4_096)
        names = [*codes.COLUMNS, *encoding.own.changing]
        cells = [
            (STRIKER if owner == "unit" else TARGET, names.index(key))
            for owner, key in script.stats_set
        ]
        machine.status["seed"], rolls = seed, Rolls(seed)
        compiled_strike(encoding.design, state, spare, found := np.zeros(2, np.int64))
        count, result = found.tolist()
        found = Outcome(result, tuple(machine.cells[each] for each in cells))
        assert found == played(match, script, rolls), text
        assert machine.status["rolled"] == rolls.rolled, text

        exact = outcomes(script, Resolution(match).scene(script, ROLES), Work())
        counted, width = {}, spare.end_set - spare.first_set
        for changes, chance in zip(spare.outcomes[:count], spare.chances, strict=False):
            stats = (
                spare.cells[row, at] + changes[1 + at - spare.first_set + width * (row == TARGET)]
                for row, at in cells
            )
            counted[Outcome(changes[0], tuple(stats))] = chance
        assert counted == pytest.approx(exact), text

        with_dice += len(exact) > 1
        if script.all_of(Roll) and seed % 2 and (chances := by_every_roll(match, script)):
            assert chances == pytest.approx(exact), text
            enumerated += len(chances) > 1
    assert with_dice > 60
    assert enumerated > 25
