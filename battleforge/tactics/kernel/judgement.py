"""What `greedy` thinks that a hit, a heal, a bonus or a tile is worth.

Everything is judged from the catalog's numbers, never from an id. Values are in units of a
typical hit, so that the same weights suit a catalog with 10 health and one with 1,000.
"""

from typing import NamedTuple

import numpy as np

from battleforge.tactics.kernel.chance import uniform
from battleforge.tactics.kernel.jit import compiled, inlined
from battleforge.tactics.kernel.layout import (
    APPLY_BUFF,
    DEAL_DAMAGE,
    NONE,
    RESTORE_HEALTH,
    SELF,
    Arena,
    Array,
    Record,
    State,
    record,
)
from battleforge.tactics.kernel.movement import distance
from battleforge.tactics.kernel.rules import damage, damage_to, members, restored


class Weights(NamedTuple):
    """The bot's priorities. A change here is a new version of the bot."""

    # A unit's worth: 1, plus what it can do in a turn.
    blaster_worth: float = 0.41
    healer_worth: float = 0.85
    holder_worth: float = 2.2
    # Damage and healing, for each share of a unit's health.
    chip: float = 1.3  # on an enemy that will survive the turn
    finish: float = 1.5  # on one that the team can bring down this turn
    wasted: float = 0.46  # what is left of `chip` where a healer will undo it
    kill: float = 0.6
    heal: float = 0.6
    # Where to stand.
    caution: float = 0.58  # against damage that enemies could do there next turn
    company: float = 1.7  # how far that is shared with friends who are already in reach
    dread: float = 0.34  # as that comes near to fatal
    approach: float = 0.34  # for each move nearer to an enemy
    prey: float = 0.13  # how much a better target outweighs a nearer one
    advance: float = 1.5  # for each move nearer to the objective
    crowd: float = 0.93  # the same, within the last move
    hold: float = 3.7  # for standing on it
    desperation: float = 2.4  # how fast caution goes as the enemy's hold nears a win
    restless: float = 1.5  # how far its tastes wander in a long fight, which breaks deadlocks


WEIGHTS = np.dtype([(name, np.float64) for name in Weights._fields])

# Caution fades to nothing by this round, and restlessness grows, so that deadlocks end.
PATIENCE = 18
# It is also gone once the rounds outnumber the hits by this many, so that stand-offs end sooner.
LONGEST_LULL = 8
# Tiles this close in value are taken by chance, which varies the play from seed to seed.
WHIM = 0.08
# When one more round on the objective wins the match, it counts this many times over.
MATCH_POINT = 20.0

_VIEW = record(
    worth=np.float64,
    own_worth=np.float64,  # without a holder's stake, which would scare it off the objective
    near=np.int32,  # of a friend: how many tiles it reaches in one move
    far=np.int32,  # and in all its moves
    will_attack=np.bool_,
    rate=np.float64,  # of an enemy: what damage to it counts for
    busy_with=np.int32,  # and how many friends have ended their moves within its reach
)
_TURN = record(
    "enemy_heal",
    "enemy_bonus",
    typical_hit=np.float64,
    wariness=np.float64,
    hold=np.float64,
    thought=np.int64,
)
_FOOTING = record(value=np.float64, thought=np.int64)


class Mind(NamedTuple):
    """What the bot has worked out about the present turn."""

    stream: Array
    turn: Array  # one row
    views: Array  # by unit
    appeal: Array  # [unit, enemy]: the worth of one attack
    gap: Array  # [unit, enemy]: how near it can get with an action to spare
    footings: Array  # [unit, tile]: remembered while `thought` is the turn's


def new_mind(units: int, tiles: int) -> Mind:
    return Mind(
        stream=np.zeros(1, np.uint64),
        turn=np.zeros(1, _TURN),
        views=np.zeros(units, _VIEW),
        appeal=np.zeros((units, units), np.float64),
        gap=np.zeros((units, units), np.int32),
        footings=np.zeros((units, tiles), _FOOTING),
    )


@compiled
def size_up(arena: Arena, state: State, mind: Mind, weights: Record) -> None:
    """Judge every living unit afresh: at the start of a turn, and after a kill."""
    status, turn = state.status[0], mind.turn[0]
    turn.thought += 1
    turn.enemy_heal = _strongest(arena, state, 1 - status.active, RESTORE_HEALTH)
    turn.enemy_bonus = _strongest(arena, state, 1 - status.active, APPLY_BUFF)
    total, living, bloodshed = 0.0, 0, 0.0
    for index in range(len(state.units)):
        bloodshed += state.units[index].damage_taken / state.units[index].max_health
        if state.units[index].health > 0:
            mind.views[index].worth = _output(arena, state, weights, state.units[index])
            mind.views[index].rate = weights.chip
            total += mind.views[index].worth
            living += 1
    turn.typical_hit = total / living
    lateness = min(1.0, status.round / PATIENCE)
    lull = max(0.0, status.round - bloodshed / turn.typical_hit) / LONGEST_LULL
    turn.wariness = max(0.0, 1 - max(lateness, lull**2))
    for index in range(len(state.units)):
        unit, view = state.units[index], mind.views[index]
        if unit.health > 0:
            view.worth = 1 + view.worth / turn.typical_hit
            wander = weights.restless * lateness**2
            view.worth *= np.exp(wander * (2 * uniform(mind.stream) - 1))
            view.own_worth = view.worth
    if arena.objective != NONE:
        _weigh_objective(arena, state, mind, weights)
    for index in members(arena, status.active):
        for other in members(arena, 1 - status.active):
            if state.units[other].health > 0:
                attack = state.units[index].attack
                mind.appeal[index, other] = harm(arena, state, mind, weights, other, attack)


@inlined
def _weigh_objective(arena: Arena, state: State, mind: Mind, weights: Record) -> None:
    status, turn, holder = state.status[0], mind.turn[0], state.occupant[arena.objective]
    is_match_point = max(status.tally[0], status.tally[1]) + 1 == arena.hold_rounds
    turn.hold = weights.hold * (MATCH_POINT if is_match_point else 1.0)
    if holder == NONE:
        return
    team = state.units[holder].team
    rounds_to_go = arena.hold_rounds - status.tally[team]
    stake = weights.holder_worth * (MATCH_POINT if rounds_to_go == 1 else 0.5 + 1 / rounds_to_go)
    mind.views[holder].worth += stake
    if team != status.active:
        turn.wariness /= 1 + weights.desperation / rounds_to_go


@inlined
def _strongest(arena: Arena, state: State, team: int, effect: int) -> int:
    value = 0
    for index in members(arena, team):
        unit = state.units[index]
        for slot in range(unit.first_ability, unit.end_ability):
            if unit.health > 0 and arena.abilities[slot].effect == effect:
                value = max(value, arena.abilities[slot].value)
    return value


@inlined
def damage_rate(mind: Mind, weights: Record, target: Record, team_damage: int) -> float:
    """What damage to an enemy counts for, given all that the team can still do to it this turn."""
    if team_damage >= target.health:
        return float(weights.finish)
    wounds = target.max_health - target.health + team_damage
    undone = min(1.0, mind.turn[0].enemy_heal / max(1, wounds))
    return float(weights.chip * (1 - undone + undone * weights.wasted))


@inlined
def _output(arena: Arena, state: State, weights: Record, unit: Record) -> float:
    """The share of a unit's health that this one can take away, or give back, in a turn."""
    hit = _mean_share(arena, state, 1 - unit.team, True, unit.attack)
    best = 0.0
    for slot in range(unit.first_ability, unit.end_ability):
        ability = arena.abilities[slot]
        breadth = 1 + 0.25 * min(ability.radius, 4)
        if ability.effect == DEAL_DAMAGE:
            share = _mean_share(arena, state, 1 - unit.team, True, ability.value)
            share *= weights.blaster_worth
        elif ability.effect == RESTORE_HEALTH:
            share = _mean_share(arena, state, unit.team, False, ability.value)
            share *= weights.healer_worth
        else:
            boosted = unit.attack + ability.value
            share = (_mean_share(arena, state, 1 - unit.team, True, boosted) - hit) / 2
        best = max(best, share * breadth)
    return hit + best


@compiled
def _mean_share(arena: Arena, state: State, team: int, is_damage: bool, value: int) -> float:
    total, count = 0.0, 0
    for index in members(arena, team):
        unit = state.units[index]
        if unit.health > 0:
            amount = damage(value, unit.defense, 0) if is_damage else value
            total += min(1.0, amount / unit.max_health)
            count += 1
    return total / count


@inlined
def harm(arena: Arena, state: State, mind: Mind, weights: Record, enemy: int, power: int) -> float:
    """The worth of a hit. It counts as a share of the health left, so the wounded come first."""
    target, view = state.units[enemy], mind.views[enemy]
    share = min(1.0, damage_to(arena, target, power) / target.health)
    rate = weights.finish if share == 1 else view.rate
    kill = weights.kill if share == 1 else 0.0
    return float(view.worth * (rate * share / mind.turn[0].typical_hit + kill))


@compiled
def benefit(
    arena: Arena, state: State, mind: Mind, weights: Record, ability: Record, index: int
) -> float:
    """The worth of an ability's effect on one unit."""
    unit = state.units[index]
    if ability.effect == DEAL_DAMAGE:
        return harm(arena, state, mind, weights, index, ability.value)
    if ability.effect == RESTORE_HEALTH:
        amount = restored(ability.value, unit.health, unit.max_health)
        share = amount / (unit.health + amount)
        return float(weights.heal * mind.views[index].worth * share / mind.turn[0].typical_hit)
    # A bonus is gone by the next turn, so it is worth what it adds to an attack still to come.
    if unit.actions_left == 0 or not mind.views[index].will_attack:
        return 0.0
    before = after = 0.0
    for enemy in members(arena, 1 - unit.team):
        if state.units[enemy].health > 0 and mind.gap[index, enemy] == 1:
            before = max(before, harm(arena, state, mind, weights, enemy, unit.attack + unit.bonus))
            after = max(
                after, harm(arena, state, mind, weights, enemy, unit.attack + ability.value)
            )
    return after - before


@inlined
def blast_power(arena: Arena, unit: Record, gap: int) -> int:
    """The value of the unit's strongest damaging ability that carries this far, or NONE."""
    power = NONE
    for slot in range(unit.first_ability, unit.end_ability):
        ability = arena.abilities[slot]
        carry = ability.radius + (0 if ability.target == SELF else ability.range)
        if ability.effect == DEAL_DAMAGE and gap <= carry:
            power = max(power, ability.value)
    return power


@inlined
def note_commitments(arena: Arena, state: State, mind: Mind) -> None:
    """An enemy cannot hit everyone, so once one friend goes in it is safer for the others."""
    team = state.status[0].active
    for other in members(arena, 1 - team):
        enemy, count = state.units[other], 0
        for index in members(arena, team):
            unit = state.units[index]
            if enemy.health > 0 and unit.health > 0 and unit.actions_left == 0:
                count += _threat(arena, enemy, unit, unit.tile) > 0
        if count != mind.views[other].busy_with:
            mind.views[other].busy_with = count
            mind.turn[0].thought += 1


@inlined
def footing(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tile: int
) -> float:
    """The worth of ending the turn on a tile."""
    known = mind.footings[index, tile]
    if known.thought != mind.turn[0].thought:
        known.thought = mind.turn[0].thought
        known.value = _judge_footing(arena, state, mind, weights, index, tile)
    return float(known.value)


@compiled
def _judge_footing(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, tile: int
) -> float:
    unit, turn = state.units[index], mind.turn[0]
    pull, incoming, expected = -np.inf, 0, 0.0
    for other in members(arena, 1 - unit.team):
        enemy = state.units[other]
        if enemy.health > 0:
            moves_away = arena.travel[unit.gait, enemy.tile, tile] / unit.speed
            pull = max(pull, weights.prey * mind.appeal[index, other] - moves_away)
            threat = _threat(arena, enemy, unit, tile)
            incoming += threat
            expected += threat / (1 + weights.company * mind.views[other].busy_with)
    share = min(1.0, expected / unit.health)
    peril = min(1.0, (incoming + turn.enemy_bonus) / unit.health) if incoming else 0.0
    fear = weights.caution * share / turn.typical_hit + weights.dread * peril**3
    value = weights.approach * pull - turn.wariness * mind.views[index].own_worth * fear
    if tile == arena.objective:
        value += turn.hold
    elif arena.objective != NONE:
        moves_away = arena.travel[unit.gait, arena.objective, tile] / unit.speed
        # Always the stronger pull, so that no far-off enemy can lure a unit away for good.
        value -= (weights.approach + weights.advance) * max(0.0, moves_away - 1)
        value -= weights.crowd * min(1.0, moves_away)
    return float(value + WHIM * uniform(mind.stream))


@inlined
def _threat(arena: Arena, enemy: Record, unit: Record, tile: int) -> int:
    """The most that one enemy could do to the unit on this tile in its next turn."""
    shelter, gap = arena.tiles[tile].defense, distance(arena, enemy.tile, tile)
    hit = blast = 0
    if arena.travel[enemy.gait, tile, enemy.tile] <= enemy.speed:
        hit = damage(enemy.attack, unit.defense, shelter)
    power = blast_power(arena, enemy, gap - enemy.speed)
    if power != NONE:
        blast = damage(power, unit.defense, shelter)
    return hit + blast if gap == 1 else max(hit, blast)
