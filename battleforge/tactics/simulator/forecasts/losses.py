"""What some strikes add up to, roughly."""

import math
from typing import NamedTuple

from battleforge.compiler.jit import compiled, inlined

MOST_COUNTED = 8  # more strikes than this are taken together


class Strike(NamedTuple):
    harms: float  # the chance
    loss: float  # the mean, like the next
    squared_loss: float


class Loss(NamedTuple):
    mean: float  # up to all its health
    fatal: float  # the chance


@inlined
def _beyond(mean: float, variance: float, health: float) -> Loss:
    """As if the damage were spread evenly, which has the right ends for one die."""
    spare = health - 1 - mean
    if spare >= 0 and spare * spare >= 3 * variance:  # the commonest case needs no root
        return Loss(min(health, mean), 0.0)
    half_range = math.sqrt(3 * max(0.0, variance)) + 0.5
    fatal = min(1.0, max(0.0, (mean + half_range - health + 0.5) / (2 * half_range)))
    excess = mean - health if fatal == 1 else fatal * max(0.0, mean + half_range - health - 0.5) / 2
    return Loss(min(health, mean - excess), fatal)


@compiled
def loss_from(strike: Strike, strikes: float, health: int) -> Loss:
    if strike.harms <= 0 or strikes <= 0:
        return Loss(0.0, 0.0)
    count = max(1, int(strikes + 0.5))
    chance, each = min(1.0, strike.harms * strikes / count), strike.loss / strike.harms
    variance = strike.squared_loss / strike.harms - each * each
    if count == 1:
        loss = _beyond(each, variance, float(health))
        return Loss(chance * loss.mean, chance * loss.fatal)
    if count > MOST_COUNTED or chance > 0.999:
        spread = count * chance * (variance + (1 - chance) * each * each)
        return _beyond(count * chance * each, spread, float(health))
    if _beyond(count * each, count * variance, float(health)).fatal == 0:
        return Loss(count * chance * each, 0.0)
    share, mean, fatal, odds = (1 - chance) ** count, 0.0, 0.0, chance / (1 - chance)
    for hits in range(1, count + 1):
        share *= odds * (count - hits + 1) / hits
        loss = _beyond(hits * each, hits * variance, float(health))
        mean, fatal = mean + share * loss.mean, fatal + share * loss.fatal
    return Loss(mean, fatal)
