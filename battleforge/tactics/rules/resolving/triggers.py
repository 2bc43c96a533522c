"""Running a catalog's triggers."""

from collections.abc import Sequence

from battleforge.tactics.model.own_rules import Moment
from battleforge.tactics.rules.effects import Impact
from battleforge.tactics.rules.events import Triggered
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.rules.resolving.scenes import Roles


def run_team_triggers(state: Resolution, on: Moment, team: str) -> None:
    run_triggers(state, on, [Roles(unit.id) for unit in state.units.values() if unit.team == team])


def run_kill_triggers(state: Resolution, first_event: int) -> None:
    """For the enemies that have been defeated since that event."""
    impacts = (each for each in state.events[first_event:] if isinstance(each, Impact))
    killers = {
        each.unit.id: each.by
        for each in impacts
        if each.defeats and state.units[each.by].team != each.unit.team
    }
    fallen = [Roles(killers[unit_id], unit_id) for unit_id in state.units if unit_id in killers]
    run_triggers(state, "kill", fallen)


def run_triggers(state: Resolution, on: Moment, occasions: Sequence[Roles]) -> None:
    for trigger in (each for each in state.design._programs.triggers if each.on == on):
        for roles in (each for each in occasions if state.units[each.unit].is_alive):
            state.events.append(Triggered(trigger.name, roles.unit))
            state.run_script(trigger.program, roles)
            if isinstance(state.events[-1], Triggered):
                state.events.pop()  # it changed nothing
