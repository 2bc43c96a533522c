"""`play`: the way in to each game's view."""

from typing import Any

from battleforge.analysis.arguments import not_a_design
from battleforge.core.dispatch import by_game
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Bots, Design, Match
from battleforge.widgets.playtest_keeper import Keep, folder_meant


def play(
    game: Design | Match,
    bots: Bots | None = None,
    *,
    first: str | None = None,
    seed: int | None = None,
    keep: Keep | None = None,
) -> Any:
    """A board to play on in JupyterLab. Give it a design to start, or a match to go on with.

    A finished match opens as a replay, which you can step through, or take over at any point.

    In tactics, two people share the board, unless `bots` gives one team to a bot: `"novice"`,
    `"greedy"`, `"trained"`, `"expert"` or what `bf.train` returns plays the second team, and
    `{"wardens": "greedy"}` the one named. A team with a `behaviour` plays by it, and you get the
    other, unless `bots` is such a dict. A coin decides who begins, unless `first`, the scenario or
    initiative does. `seed` fixes the coin, the dice and the bot's choices. The board's `match` is
    always the match as it stands.

    An encounter or a dungeon has one seat. With `bots`, you watch the bot's match as a replay.

    `keep=True` saves every match that is finished here in the folder `playtests`, for
    `bf.studies.playtests`, and `keep="friday"` in another. Left out, it follows the checkbox
    "Keep playtests", which is remembered.
    """
    folder = folder_meant(keep)
    view = view_for(game, bots, first, seed)
    view._keep_in(folder)
    return view


def require_own_start(first: str | None, seed: int | None) -> None:
    if first is not None or seed is not None:
        raise UsageError("A match has its own first and seed. To choose them, play its design.")


@by_game
def view_for(game: object, bots: Bots | None, first: str | None, seed: int | None) -> Any:
    raise not_a_design("play", game)
