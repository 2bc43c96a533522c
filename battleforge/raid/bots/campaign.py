"""Playing a whole campaign, with a bot that builds between its raids."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from battleforge.raid.actions import CONTINUE, RESOLVE, START
from battleforge.raid.match import Game

MOST_BUILD_ACTIONS = 100  # before each raid


def after_each_raid(
    game: Game,
    plan: Callable[[Game], Sequence[object]],
    apply: Callable[[Game, Any], Game] = lambda game, action: game.apply(action),
) -> Iterator[Game]:
    """`apply` plays the actions that `plan` chose."""
    while not game.is_complete:
        game = game.apply(CONTINUE) if game.cycle else game
        limit = len(game.history) + MOST_BUILD_ACTIONS
        while game.phase == "preparation":
            actions = plan(game) if len(game.history) < limit else ()
            for action in actions if 0 < len(actions) <= limit - len(game.history) else [START]:
                game = apply(game, action)
        game = game.apply(RESOLVE)
        yield game
