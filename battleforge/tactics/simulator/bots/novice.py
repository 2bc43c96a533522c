"""The `novice` bot: `greedy`, but in each turn it fails to notice some things."""

from battleforge.compiler.jit import compiled
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.dice import uniform
from battleforge.tactics.simulator.rules.turns import is_acting

# The chance of overlooking each, in a turn.
THREAT, TARGET, ABILITY, GOAL = 0.5, 0.2, 0.4, 0.2
OVERLOOKED = 0.1  # what is left of the worth of a target or a goal


@compiled
def overlook(bot: Bot) -> None:
    """Change its weights for one turn."""
    for index in range(len(bot.state.units)):
        weights = bot.unit_weights[index]
        if is_acting(bot.state, bot.state.units[index]):
            weights.goal *= OVERLOOKED if uniform(bot.stream) < GOAL else 1.0
        else:
            weights.threat *= uniform(bot.stream) >= THREAT
            weights.worth *= OVERLOOKED if uniform(bot.stream) < TARGET else 1.0
    for slot in range(len(bot.ability_weights)):
        bot.ability_weights[slot] *= uniform(bot.stream) >= ABILITY
    # Nor does it count what its units could do together, or mind much which goes first.
    bot.weights.finishing_damage, bot.weights.order_noise = bot.weights.damage, 3.0
