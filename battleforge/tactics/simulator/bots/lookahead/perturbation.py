"""How `search` and `expert` vary `greedy`'s weights, to make it come up with different turns."""

from battleforge.compiler.jit import compiled
from battleforge.tactics.simulator.dice import random_factor
from battleforge.tactics.simulator.encoding.layout import Array, Record


@compiled
def perturb(weights: Record, stream: Array, has_goals: bool) -> None:
    caution = 1.4 * random_factor(stream, 1.7)
    weights.caution *= caution
    weights.fatal_danger *= caution
    weights.counter *= min(1.5, caution)
    weights.approach *= random_factor(stream, 2.4)
    weights.shared_danger *= random_factor(stream, 1.7)
    weights.heal *= random_factor(stream, 1.7)
    weights.better_target *= random_factor(stream, 1.7)
    weights.saving_uses *= random_factor(stream, 1.7)
    weights.goal_approach *= random_factor(stream, 1.7)
    weights.goal_last_move *= random_factor(stream, 1.7)
    weights.on_goal *= random_factor(stream, 1.7)
    if has_goals:
        weights.run_approach *= random_factor(stream, 1.7)
        weights.leader *= random_factor(stream, 1.7)
    weights.tile_noise *= 3 * random_factor(stream, 0.9)
    weights.unit_noise, weights.order_noise = 1.2, 6.5
