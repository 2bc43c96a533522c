"""The twin of `rules.effects`: the steps of triggers, and of effects on fighters."""

from battleforge.cards.model.limits import MAX_NUMBER, MAX_TIMES, MAX_TRIGGER_RUNS
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.codes import BLOCK, HEALTH, HERO, NONE
from battleforge.cards.simulator.encoding.layout import Game, Record
from battleforge.cards.simulator.rules import fighters, frames, piles
from battleforge.cards.simulator.rules.table import (
    any_below,
    blank_card,
    count_of,
    enemies_of,
    friends_of,
    has_stopped,
    is_alive,
    new_act,
    usual_target,
    value_of,
)
from battleforge.compiler.bits import bit_count, each_bit, lowest_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.formulas.arithmetic import LARGEST


@inlined
def next_trigger(game: Game, frame: Record) -> None:
    if frame.reached != NONE:
        game.running[frame.at] &= ~(1 << frame.reached)
        frame.reached = NONE
    while frame.waiting or frame.at + 1 < frame.end:
        if not frame.waiting:
            frame.at += 1
            frame.waiting = frame.places & game.owners[frame.at] & ~game.running[frame.at]
            continue
        place, trigger = lowest_bit(frame.waiting), game.design.triggers[frame.at]
        frame.unit, frame.waiting = place, frame.waiting & frame.waiting - 1
        target = usual_target(game, place) if frame.seen == NONE else frame.seen
        if not has_stopped(game, frame) and value_of(game, trigger.when, frame, target):
            _run_trigger(game, frame, trigger, target)
            return
    frames.finish(game)


@inlined
def _run_trigger(game: Game, frame: Record, trigger: Record, target: int) -> None:
    if game.status[0].trigger_runs == MAX_TRIGGER_RUNS:
        frames.end_fight(game, NONE, codes.TRIGGER_LIMIT)
        return
    game.status[0].trigger_runs += 1
    game.running[frame.at] |= 1 << frame.unit
    frame.reached, act = frame.unit, new_act(game, frame.unit, target, frame.card, frame.paid)
    act.event, act.outlasts_unit = frame.event, frame.outlasts_unit
    frames.begin_effects(game, act, trigger.first_effect, trigger.end_effect)


@inlined
def next_effect(game: Game, frame: Record) -> None:
    frame.at += 1
    if frame.at >= frame.end or has_stopped(game, frame):
        frames.finish(game)
        return
    effect, status = game.design.effects[frame.at], game.status[0]
    if not value_of(game, effect.when, frame, frame.target):
        return
    if effect.type == codes.DRAW:
        frames.begin_drawing(game, count_of(game, effect.value, frame, frame.target))
    elif effect.type == codes.GAIN_ENERGY:
        gain = count_of(game, effect.value, frame, frame.target)
        status.energy = min(status.energy + gain, LARGEST)
    elif effect.type == codes.SUMMON:
        fighters.summon(game, effect.enemy)
    elif effect.type == codes.ADD_CARD:
        piles.add_cards(game, frame, effect)
    elif effect.type >= codes.MOVE_CARD:
        piles.begin_picking(game, frame, effect)
    else:
        _begin_reaching(game, frame, effect)


@inlined
def _group(game: Game, frame: Record, effect: Record) -> int:
    is_friendly = effect.affects in (codes.ON_FRIENDS, codes.ON_RANDOM_FRIEND)
    return friends_of(game, frame.unit) if is_friendly else enemies_of(game, frame.unit)


@inlined
def _begin_reaching(game: Game, frame: Record, effect: Record) -> None:
    if effect.affects in (codes.ON_ENEMIES, codes.ON_FRIENDS):
        frame.waiting = _group(game, frame, effect)
    else:  # a random effect has one turn too, in which its fighters are drawn
        frame.waiting = 1 << (frame.target if effect.affects == codes.ON_TARGET else frame.unit)
    if effect.type == codes.HIT and game.design.hit == codes.ABSENT:
        frame.was_weak, frame.were_vulnerable = game.cells[frame.unit, codes.WEAK], 0
        for place in each_bit(game.status[0].living):
            frame.were_vulnerable |= (game.cells[place, codes.VULNERABLE] > 0) << place
    frame.step = frames.NEXT_PLACE


@inlined
def next_place(game: Game, frame: Record) -> None:
    if not frame.waiting or has_stopped(game, frame):
        frames.wear_tokens(game, frame)
        frame.step = frames.NEXT_EFFECT
        return
    effect, place = game.design.effects[frame.at], lowest_bit(frame.waiting)
    is_random, frame.waiting = effect.affects >= codes.ON_RANDOM_ENEMY, frame.waiting ^ 1 << place
    if is_random or is_alive(game, place):
        frame.reached = place
        frame.seen = frame.target if is_random or effect.affects == codes.ON_SELF else place
        frame.left = min(count_of(game, effect.times, frame, frame.seen), MAX_TIMES)
        frame.step = frames.NEXT_TIME


@inlined
def next_time(game: Game, frame: Record) -> None:
    effect = game.design.effects[frame.at]
    is_random = effect.affects >= codes.ON_RANDOM_ENEMY
    options = _group(game, frame, effect) if is_random else int(is_alive(game, frame.reached))
    if frame.left == 0 or not options or has_stopped(game, frame):
        frame.step = frames.NEXT_PLACE
        return
    frame.left -= 1
    if is_random:
        for _ in range(any_below(game, bit_count(options))):
            options &= options - 1
        frame.reached = frame.seen = lowest_bit(options)
    if effect.type == codes.SCRIPT:
        _run_script(game, frame, effect)
    else:
        _affect(game, frame, effect, value_of(game, effect.value, frame, frame.seen))


@inlined
def _affect(game: Game, frame: Record, effect: Record, value: int) -> None:
    kind, place, fighter = effect.type, frame.reached, game.cells[frame.reached]
    value = value if kind in (codes.STATUS, codes.GAIN_STRENGTH) else max(0, value)
    if kind == codes.GAIN_BLOCK:
        _add_block(game, frame, value)
        return
    if kind == codes.HEAL:
        fighter[HEALTH] = min(fighter[codes.FULL_HEALTH], fighter[HEALTH] + value)
        return
    moment, may_be_lowered = codes.ON_HARM, True
    if kind in (codes.HIT, codes.DAMAGE):
        value = fighters.hit_damage(game, frame, value) if kind == codes.HIT else value
        game.aimed_at_hero[frame.unit] += value * (place == HERO)
        absorbed = min(fighter[BLOCK], value)
        fighter[BLOCK], value = fighter[BLOCK] - absorbed, value - absorbed
    elif kind != codes.LOSE_HP:
        moment = codes.ON_AFFLICT
        may_be_lowered = kind != codes.GAIN_STRENGTH and (place == HERO) != (frame.unit == HERO)
    if value and may_be_lowered and frames.has_triggers(game, moment):
        frame.amount, frame.step = value, frames.LOWERED
        frames.set_off(game, moment, 1 << place, value)
    else:
        _give(game, frame, effect, value)


@inlined
def lowered(game: Game, frame: Record) -> None:
    """The event's frame is over, but still holds its amount."""
    left, frame.step = game.frames[game.depth[0]].amount, frames.NEXT_TIME
    if is_alive(game, frame.reached):
        left = max(min(0, frame.amount), min(max(0, frame.amount), left))
        _give(game, frame, game.design.effects[frame.at], left)


@compiled
def _give(game: Game, frame: Record, effect: Record, amount: int) -> None:
    """A loss of health, or a change to a stat."""
    place, fighter = frame.reached, game.cells[frame.reached]
    if effect.type not in (codes.HIT, codes.DAMAGE, codes.LOSE_HP):
        total = max(-MAX_NUMBER, min(effect.cap, fighter[effect.column] + amount))
        fighter[effect.column] = int(total != 0) if effect.is_truth else total
        return
    fighters.set_health(game, place, fighter[HEALTH], max(0, fighter[HEALTH] - amount))
    if fighter[HEALTH] == 0:
        if not _ends_fight(game):
            frames.set_off(game, codes.ON_DEFEAT, 1 << place, 0)
    elif effect.type == codes.HIT and frames.has_triggers(game, codes.ON_HIT):
        frames.begin_event(game, codes.ON_HIT, 1 << place, frame.unit, blank_card(game), 0, amount)


@inlined
def _add_block(game: Game, frame: Record, value: int) -> None:
    fighter = game.cells[frame.reached]
    if frame.is_card and game.design.block != codes.ABSENT:
        game.machine.registers[codes.VALUE_IS] = value
        value = count_of(game, game.design.block, frame, frame.seen)
    game.aimed_at_hero[HERO] -= value * (frame.reached == HERO)
    rise = min(value, fighter[codes.BLOCK_CAP] - fighter[BLOCK])
    if rise > 0:
        fighter[BLOCK] += rise
        frames.set_off(game, codes.ON_BLOCK, 1 << frame.reached, rise)


@compiled
def _run_script(game: Game, frame: Record, effect: Record) -> None:
    cells, living = game.cells, game.status[0].living
    places = min(frame.unit, frame.seen), max(frame.unit, frame.seen)
    healths = cells[places[0], HEALTH], cells[places[1], HEALTH]
    blocks = cells[places[0], BLOCK], cells[places[1], BLOCK]
    result, count = value_of(game, effect.script, frame, frame.seen), 1 + (places[0] != places[1])
    if effect.sets_amount:
        game.frames[frame.event].amount = result
    for at in range(count):
        health = min(cells[places[at], HEALTH], cells[places[at], codes.FULL_HEALTH])
        fighters.set_health(game, places[at], healths[at], health * (healths[at] > 0))
    fallen = living & ~game.status[0].living
    if fallen and _ends_fight(game):
        return
    # The last to be begun is the first to run.
    for at in range(count - 1, -1, -1):
        if cells[places[at], BLOCK] > blocks[at]:
            rise = cells[places[at], BLOCK] - blocks[at]
            frames.set_off(game, codes.ON_BLOCK, 1 << places[at], rise)
    for at in range(count - 1, -1, -1):
        if fallen >> places[at] & 1:
            frames.set_off(game, codes.ON_DEFEAT, 1 << places[at], 0)


@inlined
def _ends_fight(game: Game) -> bool:
    if is_alive(game, HERO) and enemies_of(game, HERO):
        return False
    frames.end_fight(game, HERO if is_alive(game, HERO) else codes.ENEMY, codes.DEFEATED)
    return True
