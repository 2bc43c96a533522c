"""The twin of `rules.table`: who is alive, what a formula gives, and copies of a fight."""

import numpy as np

from battleforge.cards.rules import streams
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.codes import HERO, NONE
from battleforge.cards.simulator.encoding.layout import FIRST_OF_POSITION, Array, Game, Record
from battleforge.compiler.bits import lowest_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.memory import copy_items
from battleforge.compiler.splitmix import output
from battleforge.formulas.machine.interpreter import run

_DICE = np.uint64(streams.DICE)
_KIND_OF_TERM = (1 << codes.TERM_BITS) - 1


@inlined
def is_over(game: Game) -> bool:
    return bool(game.status[0].reason != NONE)


@inlined
def is_alive(game: Game, place: int) -> bool:
    return bool(game.status[0].living >> place & 1)


@inlined
def friends_of(game: Game, place: int) -> int:
    return int(game.status[0].living & (1 if place == HERO else -2))


@inlined
def enemies_of(game: Game, place: int) -> int:
    return int(game.status[0].living & (-2 if place == HERO else 1))


@inlined
def usual_target(game: Game, place: int) -> int:
    enemies = enemies_of(game, HERO)
    return int(lowest_bit(enemies)) if place == HERO and enemies else HERO


@inlined
def has_stopped(game: Game, act: Record) -> bool:
    return not (is_alive(game, act.unit) or act.outlasts_unit)


@inlined
def blank_card(game: Game) -> int:
    return len(game.design.cards)


@inlined
def new_act(game: Game, unit: int, target: int, card: int, paid: int) -> Record:
    """In the first free frame."""
    act = game.frames[game.depth[0]]
    act.unit, act.target, act.card, act.paid = unit, target, card, paid
    act.event, act.is_card, act.outlasts_unit, act.struck = NONE, 0, 0, 0
    return act


@inlined
def usual_act(game: Game, place: int) -> Record:
    return new_act(game, place, usual_target(game, place), blank_card(game), 0)


@inlined
def below(bits: np.uint64, count: int) -> int:
    return int(np.int64(bits % np.uint64(count)))


@inlined
def any_below(game: Game, count: int) -> int:
    status = game.status[0]
    status.rolled += 1
    return below(output(status.seed ^ _DICE, status.rolled - 1), count)


@inlined
def value_of(game: Game, term: int, act: Record, target: int) -> int:
    kind, rest = term & _KIND_OF_TERM, term >> codes.TERM_BITS
    if kind == codes.NUMBER:
        return rest
    if kind == codes.STAT_OF_UNIT:
        return int(game.cells[act.unit, rest])
    return _run_program(game, rest, act, target)


@inlined
def count_of(game: Game, term: int, act: Record, target: int) -> int:
    return max(0, value_of(game, term, act, target))


@compiled
def _run_program(game: Game, start: int, act: Record, target: int) -> int:
    registers, status, dice = game.machine.registers, game.status[0], game.machine.status[0]
    registers[codes.UNIT_IS], registers[codes.TARGET_IS] = act.unit, target
    registers[codes.CARD_IS] = len(game.cells) - game.counts.shape[1] + act.card
    registers[codes.PAID_IS], registers[codes.ENERGY_IS] = act.paid, status.energy
    registers[codes.PLAYED_IS], registers[codes.ROUND_IS] = status.played, status.round
    registers[codes.FRIENDS_ARE] = friends_of(game, act.unit)
    registers[codes.ENEMIES_ARE] = enemies_of(game, act.unit)
    if act.event != NONE:
        registers[codes.AMOUNT_IS] = game.frames[act.event].amount
    dice.seed, dice.rolled = status.seed ^ _DICE, status.rolled
    result = run(game.machine, start)
    status.rolled = dice.rolled
    return result


def copy_size(game: Game) -> int:
    return game.first_cell + len(game.aimed_at_hero) * len(game.cells[0]) + len(game.on_top)


@inlined
def words_in_use(game: Game) -> int:
    return int(game.first_cell + game.status[0].fighters * game.cells.shape[1])


@compiled
def save(game: Game, copy: Array) -> None:
    used = words_in_use(game)
    copy_items(copy, game.words, used)
    for position in range(game.status[0].on_top):
        copy[used + position] = game.on_top[position]


@compiled
def restore(game: Game, copy: Array) -> None:
    copy_items(game.words, copy, game.first_cell)
    used = words_in_use(game)
    copy_items(game.words[game.first_cell :], copy[game.first_cell :], used - game.first_cell)
    for position in range(game.status[0].on_top):
        game.on_top[position] = copy[used + position]


@compiled
def is_same_position(game: Game, copy: Array) -> bool:
    used = words_in_use(game)
    for position in range(FIRST_OF_POSITION, used):
        if copy[position] != game.words[position]:
            return False
    for position in range(game.status[0].on_top):
        if copy[used + position] != game.on_top[position]:
            return False
    return True
