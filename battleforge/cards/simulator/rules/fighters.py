"""The twin of `rules.fighters`."""

import numpy as np

from battleforge.cards.model.entries import FACES
from battleforge.cards.model.limits import MAX_ENEMIES, MAX_PLACES
from battleforge.cards.rules import fighters, streams
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.codes import HERO, INTENT, LAST, NONE, STREAK, TURNS
from battleforge.cards.simulator.encoding.layout import Game, Record
from battleforge.cards.simulator.rules import frames
from battleforge.cards.simulator.rules.table import below, count_of, enemies_of, is_over, usual_act
from battleforge.compiler.bits import bit_count
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.splitmix import output
from battleforge.formulas.arithmetic import LARGEST

_INTENTS, _HEALTH, _FACES = np.uint64(streams.INTENTS), np.uint64(streams.HEALTH), len(FACES)
_usual_hit = inlined(fighters.usual_hit)


@inlined
def hit_damage(game: Game, frame: Record, value: int) -> int:
    cells, place = game.cells, frame.reached
    if game.design.hit != codes.ABSENT:
        game.machine.registers[codes.VALUE_IS] = value
        return count_of(game, game.design.hit, frame, place)
    if game.design.wears_per_hit:
        is_weak, is_vulnerable = (
            cells[frame.unit, codes.WEAK] > 0,
            cells[place, codes.VULNERABLE] > 0,
        )
        frames.wear(game, place, codes.VULNERABLE)
    else:
        is_weak, is_vulnerable = frame.was_weak > 0, frame.were_vulnerable >> place & 1 > 0
        frame.struck |= 1 << place
    return min(
        _usual_hit(value + cells[frame.unit, codes.STRENGTH], is_weak, is_vulnerable), LARGEST
    )


@inlined
def drop_block(game: Game, place: int) -> None:
    act = usual_act(game, place)
    kept = count_of(game, game.design.keep_block, act, act.target)
    game.cells[place, codes.BLOCK] = min(kept, game.cells[place, codes.BLOCK])


@inlined
def set_health(game: Game, place: int, before: int, health: int) -> None:
    status = game.status[0]
    game.cells[place, codes.HEALTH] = health
    if place != HERO and health < before:
        status.dealt = min(status.dealt + before - health, LARGEST)
    if health == 0:
        status.living &= ~(1 << place)


@compiled
def summon(game: Game, kind: int) -> None:
    status, enemy = game.status[0], game.design.enemies[kind]
    place = status.fighters
    if bit_count(enemies_of(game, HERO)) >= MAX_ENEMIES or place > MAX_PLACES or is_over(game):
        return
    for column in range(game.cells.shape[1]):
        game.cells[place, column] = game.design.fighters[kind, column]
    more = below(output(status.seed ^ _HEALTH, place), enemy.highest - enemy.lowest + 1)
    game.cells[place, codes.HEALTH] = game.cells[place, codes.FULL_HEALTH] = enemy.lowest + more
    status.fighters, status.living = place + 1, status.living | 1 << place


@inlined
def forget_intent(game: Game, place: int) -> None:
    """Only weights look back. With the rest forgotten, more positions are the same."""
    own = game.cells[place]
    if own[INTENT] != NONE and game.design.enemies[own[codes.KIND]].pattern == codes.WEIGHTED:
        own[STREAK], own[LAST] = own[STREAK] * (own[INTENT] == own[LAST]) + 1, own[INTENT]
    own[INTENT] = NONE


@compiled
def fix_intent(game: Game, place: int) -> None:
    own, status = game.cells[place], game.status[0]
    enemy, index = game.design.enemies[own[codes.KIND]], (place - 1) * streams.INTENTS_A_PLACE
    bits, turn = output(status.seed ^ _INTENTS, index + status.round - 1), own[TURNS]
    count = enemy.end_action - enemy.first_action
    if enemy.pattern == codes.WEIGHTED:
        own[INTENT] = _weighted(game, enemy, place, bits)
    elif enemy.pattern == codes.DIE:
        own[INTENT] = enemy.first_action + game.design.lists[enemy.first_face + below(bits, _FACES)]
    else:
        looped = enemy.loop_to + (turn - enemy.loop_to) % (count - enemy.loop_to)
        own[INTENT] = enemy.first_action + (turn if turn < count else looped)
    own[TURNS] += 1


@inlined
def _weighted(game: Game, enemy: Record, place: int, bits: np.uint64) -> int:
    """A weight rolls no dice, so it can be worked out twice."""
    actions, registers, last = game.design.actions, game.machine.registers, game.cells[place, LAST]
    registers[codes.LAST_IS] = game.design.no_action if last == NONE else actions[last].word
    registers[codes.STREAK_IS], act, total = game.cells[place, STREAK], usual_act(game, place), 0
    for action in range(enemy.first_action, enemy.end_action):
        total += count_of(game, actions[action].weight, act, HERO)
    left = below(bits, max(1, total))
    for action in range(enemy.first_action, enemy.end_action):
        left -= count_of(game, actions[action].weight, act, HERO)
        if left < 0:
            return action
    return NONE
