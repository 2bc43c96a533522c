"""What `play` does with a scenario or a match: who begins, and who the bot is."""

from collections.abc import Mapping
from random import Random

from battleforge.analysis.engines.bot_choice import bots_by_team
from battleforge.core.dice import checked_seed, new_seed
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Bot, Bots, require_valid
from battleforge.tactics.bot_names import BOT_VERSIONS, kind_of
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.match import Match
from battleforge.widgets.playing import require_own_start, view_for
from battleforge.widgets.tactics.board.playtest import Playtest, toss
from battleforge.widgets.tactics.board.view import BoardView


@view_for.register
def _new_match(game: Scenario, bots: Bots | None, first: str | None, seed: int | None) -> BoardView:
    require_valid(game)
    rng = Random(None if seed is None else checked_seed(seed))
    starter = toss(game, rng) if first is None else first
    match = game.start(starter, new_seed(rng) if seed is None else seed)
    return BoardView(Playtest(match, _opponent(match, bots), rng, keeps_first=first is not None))


@view_for.register
def _resumed_match(
    game: Match, bots: Bots | None, first: str | None, seed: int | None
) -> BoardView:
    require_own_start(first, seed)
    playtest = Playtest(game, _opponent(game, bots), Random(), keeps_first=True)
    if game.is_over:
        playtest.watch()
    return BoardView(playtest)


def _opponent(match: Match, bots: Bots | None) -> dict[str, Bot] | None:
    """A bot that is given no team takes the one that a bot had before, or else the second."""
    if bots is None:
        return None
    team = next(iter(match._setup.bots or ()), match.design.team_ids[1])
    named = bots if isinstance(bots, Mapping) else {team: bots}
    chosen = bots_by_team(named, match.design.teams, BOT_VERSIONS, kind_of)
    if len(chosen) > 1:
        raise UsageError("bots: leave one team for a person. For two bots, use bf.simulate.")
    return chosen
