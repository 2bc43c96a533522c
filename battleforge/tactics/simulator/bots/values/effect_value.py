"""What `greedy` thinks that an ability's effects, or a hit with a weapon, are worth."""

from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots.values.lasting_value import lasting_worth
from battleforge.tactics.simulator.bots.values.shove_value import shove_worth
from battleforge.tactics.simulator.bots.values.unit_value import attack_worth, loss, relief
from battleforge.tactics.simulator.bots.weights import FRIENDLY_FIRE, LAST_STAND, Mind
from battleforge.tactics.simulator.encoding.layout import (
    APPLY_BUFF,
    CASTER,
    CHANGE_DEFENSE,
    DEAL_DAMAGE,
    NONE,
    PIERCE,
    PULL,
    PUSH,
    RESTORE_HEALTH,
    Arena,
    Record,
    State,
)
from battleforge.tactics.simulator.rules.queries import (
    changed_stat,
    damage,
    damage_to,
    restored,
    spreads_to,
)

IN_AREA, AS_CASTER = 1, 2  # the ways in which effects can reach a unit, as bits


@inlined
def benefit(
    arena: Arena,
    state: State,
    mind: Mind,
    weights: Record,
    first: int,
    end: int,
    index: int,
    roles: int,
    wound: int,
) -> float:
    """The worth of some effects on one unit, on top of a `wound`. Pushes and pulls come apart."""
    unit = state.units[index]
    is_friend, defense, good = unit.team == state.status[0].active, int(unit.defense), 0.0
    for source in range(first, end):
        effect = arena.effects[source]
        role = AS_CASTER if effect.side == CASTER else IN_AREA * spreads_to(effect, is_friend)
        if not roles & role or effect.type in (PUSH, PULL):
            continue
        if effect.type == DEAL_DAMAGE:
            wound += damage(effect.value, defense, arena.shelter[unit.tile])
        elif effect.type == PIERCE:
            wound += effect.value
        elif effect.type == RESTORE_HEALTH:
            amount = restored(effect.value, unit.health, unit.max_health)
            good += relief(mind, weights, index, amount, unit.health)
        elif effect.type == APPLY_BUFF:
            # A bonus is gone by the next turn, so it is worth what it adds to an attack to come.
            if is_friend and unit.actions_left > 0 and mind.views[index].will_attack:
                after = attack_worth(arena, state, mind, weights, index, effect.value)
                good += after - attack_worth(arena, state, mind, weights, index, unit.bonus)
        else:
            good += lasting_worth(arena, state, mind, weights, source, index, wound)
            if effect.type == CHANGE_DEFENSE:
                defense = changed_stat(defense, effect.value)
    if wound > 0:
        is_fatal = wound >= unit.health + unit.shield
        cost = loss(state, mind, weights, index, wound)
        if is_friend:
            cost *= LAST_STAND if is_fatal and mind.turn[0].friends == 1 else FRIENDLY_FIRE
        good = -cost if is_fatal else good - cost
    return good if is_friend else -good


@inlined
def hit_worth(
    arena: Arena,
    state: State,
    mind: Mind,
    weights: Record,
    index: int,
    tile: int,
    slot: int,
    power: int,
    other: int,
) -> float:
    """Of a hit made from `tile`, with the weapon in `slot` or with NONE."""
    wound = damage_to(arena, state.units[other], power + state.units[index].bonus)
    if slot == NONE or arena.weapons[slot].first_effect == arena.weapons[slot].end_effect:
        return loss(state, mind, weights, other, wound)
    return _armed_hit_worth(arena, state, mind, weights, index, tile, slot, wound, other)


@compiled
def _armed_hit_worth(
    arena: Arena,
    state: State,
    mind: Mind,
    weights: Record,
    index: int,
    tile: int,
    slot: int,
    wound: int,
    other: int,
) -> float:
    first, end = arena.weapons[slot].first_effect, arena.weapons[slot].end_effect
    worth = benefit(arena, state, mind, weights, first, end, other, IN_AREA, wound)
    worth += benefit(arena, state, mind, weights, first, end, index, IN_AREA | AS_CASTER, 0)
    if arena.weapons[slot].shoves and wound < state.units[other].health:
        worth += shove_worth(arena, state, mind, weights, first, end, other, tile, index, tile)
    return worth
