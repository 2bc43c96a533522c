"""`play`: the way in to each game's table."""

from functools import singledispatch
from typing import Any

from battleforge.analysis.engine import not_a_design
from battleforge.core.protocols import Bots, Design, Match


def play(
    game: Design | Match,
    bots: Bots | None = None,
    *,
    first: str | None = None,
    seed: int | None = None,
) -> Any:
    """A board to play on in JupyterLab. Give it a scenario to start, or a match to go on with.

    A finished match opens as a replay, which you can step through, or take over at any point.

    Two people share the board, unless `bots` gives one team to a bot: `"greedy"` plays the second
    team, and `{"wardens": "greedy"}` the one named. A coin decides who begins, unless `first` or
    the scenario does. `seed` fixes the coin and the bot's choices. The board's `match` is always
    the match as it stands.
    """
    return table_for(game, bots, first, seed)


@singledispatch
def table_for(game: object, bots: Bots | None, first: str | None, seed: int | None) -> Any:
    raise not_a_design("play", game)
