"""What `play` does with a scenario or a match: who begins, and who the bot is."""

from random import Random

from battleforge.core.dice import checked_seed, new_seed
from battleforge.core.protocols import Bots, require_valid
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.match import Match
from battleforge.widgets.playing import require_own_start, view_for
from battleforge.widgets.tactics.board.playtest import Playtest, toss
from battleforge.widgets.tactics.board.seats import opponent
from battleforge.widgets.tactics.board.view import BoardView


@view_for.register
def _new_match(game: Scenario, bots: Bots | None, first: str | None, seed: int | None) -> BoardView:
    require_valid(game)
    rng = Random(None if seed is None else checked_seed(seed))
    starter = toss(game, rng) if first is None else first
    match = game.start(starter, new_seed(rng) if seed is None else seed)
    seats = None if bots is None else opponent(match, bots)
    return BoardView(Playtest(match, seats, rng, keeps_first=first is not None))


@view_for.register
def _resumed_match(
    game: Match, bots: Bots | None, first: str | None, seed: int | None
) -> BoardView:
    require_own_start(first, seed)
    seats = None if bots is None else opponent(game, bots)
    playtest = Playtest(game, seats, Random(), keeps_first=True)
    if game.is_over:
        playtest.watch()
    return BoardView(playtest)
