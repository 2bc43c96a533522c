"""How `search` varies `greedy`'s weights, to make it come up with different turns."""

import numpy as np

from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.encoding.layout import Array, Record
from battleforge.tactics.simulator.rules.dice import uniform


@inlined
def vary(mood: Record, stream: Array) -> None:
    nerve = 1.4 * _factor(stream, 1.7)
    mood.caution, mood.dread = mood.caution * nerve, mood.dread * nerve
    mood.approach *= _factor(stream, 2.4)
    mood.company *= _factor(stream, 1.7)
    mood.heal *= _factor(stream, 1.7)
    mood.prey *= _factor(stream, 1.7)
    mood.thrift *= _factor(stream, 1.7)
    mood.advance *= _factor(stream, 1.7)
    mood.crowd *= _factor(stream, 1.7)
    mood.hold *= _factor(stream, 1.7)
    mood.whim *= 3 * _factor(stream, 0.9)
    mood.fancy, mood.disorder = 1.2, 6.5


@compiled
def _factor(stream: Array, spread: float) -> float:
    """Its logarithm is at most `spread` from 0."""
    return float(np.exp(spread * (2 * uniform(stream) - 1)))
