"""Which actions the rules allow, and why they refuse the others."""

from collections.abc import Iterator
from typing import assert_never

from battleforge.core.supplied import supplies
from battleforge.core.text.words import listed, suggestion
from battleforge.raid import actions
from battleforge.raid.actions import (
    Action,
)
from battleforge.raid.match import Game, Phase
from battleforge.raid.pieces import PLACES, Piece
from battleforge.raid.registry_tables import PIECES
from battleforge.raid.validation import FEWEST_ROOMS

_PHASES: dict[str, Phase] = {
    **dict.fromkeys(("build", "hire", "trap", "fit", "remove", "start"), "preparation"),
    **dict.fromkeys(("pause", "resume", "speed", "resolve"), "raid"),
    "continue": "results",
}
_WRONG_PHASE = {
    "preparation": "No raid has started. Start one first.",
    "raid": "A raid is under way, and building is locked. Let it end first.",
    "results": "The raid is over. Continue first.",
}


@supplies(Game.legal_actions)
def legal_actions(game: Game) -> list[Action]:
    if game.phase == "preparation":
        return [*_purchases(game), *_removals(game), actions.START]
    if game.phase == "raid":
        return [
            actions.RESUME if game.is_paused else actions.PAUSE,
            *map(actions.Speed, actions.SPEEDS),
            actions.RESOLVE,
        ]
    if game.phase == "results":
        return [actions.CONTINUE]
    assert_never(game.phase)


def _purchases(game: Game) -> Iterator[actions.Buy]:
    path = game.path
    for kind, pieces in game.design._ruleset.for_sale.items():
        if kind != "room":
            free = [at for at in range(1, len(path) - 1) if getattr(path[at], kind) is None]
        else:
            free = list(range(1, len(path))) if len(path) < game.design.max_rooms else []
        for key in sorted(piece.id for piece in pieces if piece.cost <= game.gold):
            yield from (actions.Buy(kind, key, position) for position in free)


def _removals(game: Game) -> Iterator[actions.Remove]:
    for position, room in enumerate(game.path[1:-1], 1):
        if len(game.path) > FEWEST_ROOMS:
            yield actions.Remove(position)
        yield from (actions.Remove(position, place) for place in PLACES if getattr(room, place))


def refusal(game: Game, action: Action) -> str | None:
    """Why an action cannot be played, or None if it can."""
    if _PHASES[action.kind] != game.phase:
        return _WRONG_PHASE[game.phase]
    if isinstance(action, actions.Buy):
        return _why_cannot_buy(game, action)
    if isinstance(action, actions.Remove):
        return _why_cannot_remove(game, action)
    if isinstance(action, actions.Speed) and action.speed not in actions.SPEEDS:
        return f"The speeds are {listed(actions.SPEEDS)}."
    if action.kind == ("pause" if game.is_paused else "resume"):
        return f"The raid is already {'paused' if game.is_paused else 'running'}."
    return None


def _why_cannot_buy(game: Game, action: actions.Buy) -> str | None:
    kind = action.place
    position = action.position
    pieces = game.design._ruleset.pieces[action.place]
    if action.piece not in pieces:
        advice = suggestion(action.piece, (each.id for each in game.design._ruleset.for_sale[kind]))
        if action.piece in PIECES[kind]:
            advice = f'To offer it, tweak the design with {{"registered": ["{action.piece}"]}}.'
        return f"This dungeon has no {kind} {action.piece!r}. {advice}"
    piece = pieces[action.piece]
    if kind != "room":
        if reason := _why_not_between(game, position, "holds nothing"):
            return reason
        if held := getattr(game.path[position], kind):
            return f"Room {position} already has a {kind}, {pieces[held].name}. Remove that first."
    elif piece.sort:
        return f"A dungeon has only one {piece.sort}."
    elif len(game.path) >= game.design.max_rooms:
        return f"The dungeon already has its {game.design.max_rooms} rooms."
    elif not 1 <= position < len(game.path):
        return f"A new room goes at a position from 1 to {len(game.path) - 1}."
    return why_cannot_afford(game, piece)


def why_cannot_afford(game: Game, piece: Piece) -> str | None:
    if piece.cost > game.gold:
        return f"{piece.name} costs {piece.cost:,} gold, but there is only {game.gold:,}."
    return None


def _why_cannot_remove(game: Game, action: actions.Remove) -> str | None:
    if reason := _why_not_between(game, action.position, "always stays as it is"):
        return reason
    if action.place is None and len(game.path) <= FEWEST_ROOMS:
        return f"A dungeon keeps at least {FEWEST_ROOMS} rooms."
    if action.place is not None and getattr(game.path[action.position], action.place) is None:
        return f"Room {action.position} has no {action.place}."
    return None


def _why_not_between(game: Game, position: int, fact: str) -> str | None:
    core = len(game.path) - 1
    if position in (0, core):
        return f"The {'core' if position else 'entrance'} {fact}."
    if not 0 < position < core:
        return f"There is no room {position}. Give a position from 1 to {core - 1}."
    return None
