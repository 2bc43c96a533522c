"""The yardstick: random play of OpenSpiel's `breakthrough`, inside its C++."""

from time import perf_counter

import pyspiel

GAME = pyspiel.load_game("breakthrough")
ROLLOUTS = 10_000


def played_by_bots(games: int = 10_000) -> tuple[float, float]:
    """With `evaluate_bots`: actions a second, and the mean length of a game."""
    bots = [pyspiel.make_uniform_random_bot(player, player + 1) for player in (0, 1)]
    actions, start = 0, perf_counter()
    for seed in range(games):
        state = GAME.new_initial_state()
        pyspiel.evaluate_bots(state, bots, seed)
        actions += state.move_number()
    return actions / (perf_counter() - start), actions / games


def rollout_rate(mean_length: float) -> float:
    """Actions a second with `RandomRolloutEvaluator`, its fastest way.

    A search of one simulation makes one call to it, from the opening. It does not say how long its
    games were, so they count as the mean of other random games.
    """
    evaluator = pyspiel.RandomRolloutEvaluator(ROLLOUTS, seed=1)
    bot = pyspiel.MCTSBot(GAME, evaluator, 2, 1, 100, solve=False, seed=1, verbose=False)
    start = perf_counter()
    bot.mcts_search(GAME.new_initial_state())
    return ROLLOUTS * mean_length / (perf_counter() - start)
