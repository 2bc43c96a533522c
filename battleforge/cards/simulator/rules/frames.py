"""The parts of the rules that have begun, on a stack, since compiled code cannot recurse here.

Each frame has a `step`, which says how it goes on. Whoever begins another frame first sets its own
step to what comes after that one.
"""

from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.codes import NONE
from battleforge.cards.simulator.encoding.layout import Game, Record
from battleforge.cards.simulator.rules.table import blank_card, new_act
from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined

NEXT_TRIGGER, NEXT_EFFECT, NEXT_PLACE, NEXT_TIME, LOWERED, NEXT_PICK, REFILL, DRAW = range(8)
PUT_AWAY, AFTER_EXHAUST, COUNT_PLAY = range(8, 11)
FLEETING, CLEAR_HAND, NEXT_ENEMY, ENEMY_ACTS, ENEMY_ENDS, NEXT_ROUND = range(11, 17)


@inlined
def begin(game: Game, frame: Record, step: int) -> None:
    """`frame` is the first free one."""
    frame.step = step
    game.depth[0] += 1


@inlined
def finish(game: Game) -> None:
    game.depth[0] -= 1


@inlined
def begin_effects(game: Game, act: Record, first: int, end: int) -> None:
    act.at, act.end = first - 1, end
    begin(game, act, NEXT_EFFECT)


@inlined
def begin_drawing(game: Game, count: int) -> None:
    frame = new_act(game, codes.HERO, codes.HERO, 0, 0)
    frame.left = count
    begin(game, frame, REFILL)


@compiled
def begin_event(
    game: Game, moment: int, places: int, target: int, card: int, paid: int, amount: int
) -> None:
    frame, moments = new_act(game, codes.HERO, codes.HERO, card, paid), game.design.moments
    frame.event, frame.amount, frame.seen = game.depth[0], amount, target
    frame.outlasts_unit = moment == codes.ON_DEFEAT
    frame.at, frame.end = moments[moment] - 1, moments[moment + 1]
    frame.places, frame.waiting, frame.reached = places, 0, NONE
    begin(game, frame, NEXT_TRIGGER)


@inlined
def has_triggers(game: Game, moment: int) -> bool:
    return bool(game.design.moments[moment] < game.design.moments[moment + 1])


@inlined
def set_off(game: Game, moment: int, places: int, amount: int) -> None:
    if has_triggers(game, moment):
        begin_event(game, moment, places, NONE, blank_card(game), 0, amount)


@inlined
def set_off_by_card(game: Game, moment: int, card: int, paid: int) -> None:
    if has_triggers(game, moment):
        begin_event(game, moment, game.status[0].living, NONE, card, paid, 0)


@inlined
def wear(game: Game, place: int, column: int) -> None:
    game.cells[place, column] = max(0, game.cells[place, column] - 1)


@inlined
def wear_tokens(game: Game, frame: Record) -> None:
    for place in each_bit(frame.struck):
        wear(game, place, codes.VULNERABLE)
    if frame.struck:
        wear(game, frame.unit, codes.WEAK)
    frame.struck = 0


@compiled
def end_fight(game: Game, winner: int, reason: int) -> None:
    game.status[0].winner, game.status[0].reason = winner, reason
    for depth in range(game.depth[0]):
        wear_tokens(game, game.frames[depth])
    game.depth[0] = 0
    for trigger in range(len(game.running)):
        game.running[trigger] = 0
