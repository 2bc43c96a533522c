"""What `play` does in a game where one person plays against the rules."""

from collections.abc import Callable
from random import Random
from typing import Any

from battleforge.analysis import simulate
from battleforge.core.dice import checked_seed, new_seed
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Bots, Design, Match
from battleforge.widgets.match_view import MatchView
from battleforge.widgets.play_session import PlaySession
from battleforge.widgets.playing import require_own_start, view_for


def plug_in(
    design_type: type,
    match_type: type,
    make_session: Callable[[Any, Random], PlaySession[Any]],
    make_view: Callable[[Any], MatchView[Any]],
) -> None:
    def open_view(match: Match, rng: Random) -> MatchView[Any]:
        session = make_session(match, rng)
        if match.is_complete:
            session.watch()
            if match._setup.file and not match.is_over:  # it was saved to go on with
                session.seek(len(match.history))
        return make_view(session)

    def new_match(game: Design, bots: Bots | None, first: str | None, seed: int | None) -> object:
        rng = Random(None if seed is None else checked_seed(seed))
        match = game.start(first, new_seed(rng) if seed is None else seed)
        if bots is not None:  # the game has one player, so the person watches
            match = simulate(game, 1, match.seed, bots, progress=False).replay(0)
        return open_view(match, rng)

    def old_match(game: Match, bots: Bots | None, first: str | None, seed: int | None) -> object:
        require_own_start(first, seed)
        if bots is not None:
            raise UsageError("bots: this game has one seat. To watch a bot, play its design.")
        return open_view(game, Random())

    view_for.register(design_type, new_match)
    view_for.register(match_type, old_match)
