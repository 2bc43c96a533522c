"""A designer's own combat: who can reach whom, exchanges and free strikes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from battleforge.formulas.arithmetic import held
from battleforge.formulas.conditions import Condition, unmet
from battleforge.formulas.tree import Name, OnBoard
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.model.limits import MAX_STRIKES
from battleforge.tactics.model.programs import CombatPrograms
from battleforge.tactics.rules.actions import Attack
from battleforge.tactics.rules.events import Struck
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.rules.resolving.scenes import Roles
from battleforge.tactics.rules.resolving.triggers import run_kill_triggers
from battleforge.tactics.rules.units import Unit


class Side(NamedTuple):
    roles: Roles
    priority: int
    burst: int


def combat_of(state: Resolution) -> CombatPrograms:
    combat = state.design._programs.combat
    assert combat is not None
    return combat


def weapons_of(unit: Unit) -> tuple[str | None, ...]:
    """None is the blank one."""
    return unit.weapons or (None,)


def reaches(state: Resolution, attack: Attack) -> bool:
    return bool(state.value(combat_of(state).reach, _opening(attack)))


def unmet_reach(state: Resolution, attack: Attack) -> Condition:
    """For an attack that does not reach."""
    written, reach = state.design.catalog.combat, combat_of(state).reach
    assert written is not None
    return unmet(written.reach, reach, state.scene(reach, _opening(attack)))


def is_about_range(condition: Condition) -> bool:
    """Whether it asks how far the target is, and not only for sight or ammunition, say."""
    asked = (each for each in condition.node.all_of(OnBoard) if each.question == "distance")
    return any({name.name for name in each.all_of(Name)} == {"unit", "target"} for each in asked)


def _opening(attack: Attack) -> Roles:
    return Roles(attack.unit, attack.target, attack.weapon, is_attacking=True)


def sides_of(state: Resolution, attack: Attack) -> list[Side]:
    """The attacker, and the defender if it strikes back. This rolls no die."""
    combat, weapons = combat_of(state), weapons_of(state.units[attack.target])
    options = [Roles(attack.unit, attack.target, attack.weapon, each, True) for each in weapons]
    fighting = [options[0]]
    for roles in options:
        if all(state.value(test, roles.reversed()) for test in (combat.reach, combat.counter)):
            fighting = [roles, roles.reversed()]
            break
    return [
        Side(each, state.value(combat.priority, each), max(1, state.value(combat.burst, each)))
        for each in fighting
    ]


def in_turn(sides: Sequence[Side], strikes: Sequence[int]) -> Iterator[Roles]:
    """Each strike in order, as long as neither falls."""
    left = {side: held(count, 0, MAX_STRIKES) for side, count in zip(sides, strikes, strict=True)}
    order = sorted(sides, key=lambda side: -side.priority)
    while any(left.values()):
        for side in order:
            burst = min(side.burst, left[side])
            left[side] -= burst
            yield from [side.roles] * burst


def play_exchange(state: Resolution, attack: Attack) -> None:
    sides = sides_of(state, attack)
    strikes = [state.value(combat_of(state).strikes, side.roles) for side in sides]
    for roles in in_turn(sides, strikes):
        play_strike(state, roles)
        if not (state.units[attack.unit].is_alive and state.units[attack.target].is_alive):
            return


def play_strike(state: Resolution, roles: Roles) -> None:
    state.events.append(Struck(roles.unit, str(roles.target), roles.weapon, roles.is_free))
    state.run_script(combat_of(state).strike, roles)


def play_free_strikes(state: Resolution, mover: str, to: Tile) -> None:
    for enemy in [*state.units] if state.design.catalog.combat else ():
        if roles := free_strike_by(state, enemy, mover, to):
            start = len(state.events)
            play_strike(state, roles)
            run_kill_triggers(state, start)


def free_strike_by(state: Resolution, enemy_id: str, mover_id: str, to: Tile) -> Roles | None:
    """The one that this unit would make, if any, were the mover to go there."""
    combat, enemy, mover = combat_of(state), state.units[enemy_id], state.units[mover_id]
    if enemy.team == mover.team or not (enemy.is_alive and mover.is_alive):
        return None
    for weapon in weapons_of(enemy):
        roles = Roles(enemy_id, mover_id, weapon, weapons_of(mover)[0], True, True)
        if state.value(combat.free_strike, roles) and state.value(combat.reach, roles):
            state.units[mover_id] = mover._with(at=to)
            still_reaches = state.value(combat.reach, roles)
            state.units[mover_id] = mover
            if not still_reaches:
                return roles
    return None
