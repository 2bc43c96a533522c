"""What each type of effect does, at once and as turns pass. Its twin has the same name."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import Design, Record, State
from battleforge.tactics.simulator.rules.combat import effect_damage
from battleforge.tactics.simulator.rules.health import heal, hurt, refresh_stats, wound
from battleforge.tactics.simulator.rules.queries import falls_on
from battleforge.tactics.simulator.rules.scripts import load_scene, run_script
from battleforge.tactics.simulator.rules.shoving import shove

_LASTING = (
    *(codes.CHANGE_ATTACK, codes.CHANGE_DEFENSE, codes.CHANGE_SPEED),
    *(codes.SHIELD, codes.POISON, codes.REGENERATE),
)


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
                heal(giver, unit, effect.value)
            elif effect.type == codes.APPLY_BUFF:
                unit.bonus = effect.value
            elif effect.type in (codes.PUSH, codes.PULL):
                movers |= 1 << index
            elif design.has_lasting and effect.type in _LASTING:
                _give(state, by, index, effect, position)
            elif design.own.has_scripts and effect.type == codes.SCRIPT:
                load_scene(design, state, 1 << by | 1 << index)
                run_script(design, state, effect.value, by, index)
            else:
                raise NotImplementedError("The simulator's rules lack a type of effect.")
        if design.has_shoves and movers:
            start = aim if effect.side == codes.SELF else origin
            shove(
                design, state, movers, start, 1 if effect.type == codes.PUSH else -1, effect.value
            )


@inlined
def _give(state: State, by: int, index: int, effect: Record, source: int) -> None:
    unit = state.units[index]
    for position in range(unit.lasting):
        if state.lasting[index, position].source == source:
            state.lasting[index, position].turns = 0
    entry = state.lasting[index, unit.lasting]
    entry.type, entry.value, entry.turns = effect.type, effect.value, effect.turns
    entry.source, entry.by = source, by
    entry.clock = index if effect.type in (codes.REGENERATE, codes.POISON) else by
    unit.lasting += 1
    refresh_stats(state, index)


@compiled
def tick(state: State, index: int, clocks: int) -> None:
    """What becomes of any unit's lasting effects, as those with a bit get their actions."""
    unit = state.units[index]
    for kind in (codes.REGENERATE, codes.POISON):
        for position in range(unit.lasting):
            entry = state.lasting[index, position]
            if entry.type == kind and clocks >> entry.clock & 1 != 0 and unit.health > 0:
                if kind == codes.REGENERATE:
                    heal(state.units[entry.by], unit, entry.value)
                else:
                    wound(state, state.units[entry.by], index, entry.value)
    for position in range(unit.lasting):
        entry = state.lasting[index, position]
        entry.turns -= entry.turns > 0 and clocks >> entry.clock & 1 != 0
    refresh_stats(state, index)
