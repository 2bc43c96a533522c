"""What the shop and clicks on the scene mean. It holds no widget, and asks the rules."""

from random import Random

from battleforge.core.errors import IllegalActionError
from battleforge.core.text.words import counted, listed
from battleforge.raid.actions import Buy, Remove
from battleforge.raid.legality import refusal, why_cannot_afford
from battleforge.raid.match import Game
from battleforge.raid.picture.floor_plan import Spot
from battleforge.raid.pieces import DUNGEON, Kind, Piece
from battleforge.raid.rules import refund
from battleforge.widgets.play_session import PlaySession

REMOVE = "Remove"
CATEGORIES: dict[str, tuple[Kind, str]] = {  # what each sells: a kind, and a sort of that
    "Rooms": ("room", ""),
    "Traps": ("trap", ""),
    "Monsters": ("monster", ""),
    "Decorations": ("fitting", "decoration"),
    "Utilities": ("fitting", "utility"),
}
TOOLS = (*CATEGORIES, REMOVE)


class Playtest(PlaySession[Game]):
    def __init__(self, match: Game, rng: Random) -> None:
        super().__init__(match, rng)
        self.tool = TOOLS[0]
        self._chosen: str | None = None
        self.pointed: Spot | None = None

    def clear_selection(self) -> None:
        self._chosen = self.pointed = None

    def _is_persons_moment(self, match: Game) -> bool:
        return match.phase != "raid"

    @property
    def can_build(self) -> bool:
        return self.match.phase == "preparation" and not self.is_watching

    @property
    def for_sale(self) -> list[Piece]:
        if self.tool == REMOVE:
            return []
        kind, sort = CATEGORIES[self.tool]
        return [piece for piece in self.match.design._ruleset.for_sale[kind] if piece.sort == sort]

    @property
    def chosen(self) -> Piece | None:
        return next((piece for piece in self.for_sale if piece.id == self._chosen), None)

    def take_tool(self, tool: str) -> None:
        self.tool, self._chosen = tool, None

    def choose(self, piece: str) -> None:
        self._chosen = None if piece == self._chosen else piece

    @property
    def can_cancel(self) -> bool:
        return self.tool == REMOVE or self.chosen is not None

    def cancel(self) -> None:
        self.take_tool(TOOLS[0] if self.tool == REMOVE else self.tool)

    def action_at(self, spot: Spot) -> Buy | Remove | None:
        """What a click there would try to play."""
        part, position = spot
        if self.tool == REMOVE and part != "door":
            return Remove(position, None if part == "room" else part)
        if self.chosen is None:
            return None
        kind = CATEGORIES[self.tool][0]
        return Buy(kind, self.chosen.id, position) if (kind == "room") == (part == "door") else None

    def targets(self) -> list[Spot]:
        """Where a click would be allowed."""
        if not self.can_build or (self.tool != REMOVE and self.chosen is None):
            return []
        spots = []
        for action in self.match.legal_actions():
            if isinstance(action, Buy | Remove) and self.action_at(_spot_of(action)) == action:
                spots.append(_spot_of(action))
        return spots

    @property
    def aim(self) -> Spot | None:
        """The place that a click would change."""
        action = self.action_at(self.pointed) if self.pointed else None
        return _spot_of(action) if action else None

    def click(self, spot: Spot) -> str:
        self._require_own_match()
        if (action := self.action_at(spot)) is None:
            return self._advice()
        if reason := refusal(self.match, action):
            raise IllegalActionError(reason)
        self.play(action)
        self.pointed = None
        return self.match.log[-1]

    def advance(self, ms: float) -> None:
        before, after = self.match, self.match.advance(ms)
        if after.history is before.history:
            self._timeline.present = after
        else:
            self._go_on_to(after)

    def hint(self) -> str | None:
        """None if there is nothing to say but how a replay stands."""
        game, spot = self.match, self.pointed
        if spot and self.can_build and (action := self.action_at(spot)):
            return refusal(game, action) or self._offer(action)
        if spot and spot.part != "door" and spot.position < len(game.path):
            pieces = game.design._ruleset.contents(game.path[spot.position])
            return f"Room {spot.position}: {listed(map(piece_text, pieces))}."
        return None if self.is_watching else self._advice()

    def _offer(self, action: Buy | Remove) -> str:
        game, at = self.match, action.position
        if isinstance(action, Remove):
            what = (
                f"the {action.place} in room {at}" if action.place else f"room {at} and all in it"
            )
            return f"Remove {what}, for {refund(game, action):,} gold back."
        assert self.chosen is not None
        where = f"as room {at}" if action.place == "room" else f"in room {at}"
        return f"Put {piece_text(self.chosen)} {where}, for {self.chosen.cost:,} gold."

    def _advice(self) -> str:
        game = self.match
        if game.phase != "preparation":
            return "Building is locked until the next preparation. Drag to pan, and scroll to zoom."
        if self.tool == REMOVE:
            share = f"{game.design.economy.refund_fraction * 100:g}%"
            return f"Click a room's name, or a thing in it, to remove that for {share} of its cost."
        if (piece := self.chosen) is None:
            if game.cycle >= game.design.cycles:
                return f"{campaign_text(game)}. Build and raid on if you like, or Restart."
            return (
                "Choose something to build, or press Start Raid. Drag to pan, and scroll to zoom."
            )
        kind = CATEGORIES[self.tool][0]
        if not self.targets():
            if kind == "room":
                return str(refusal(game, Buy(kind, piece.id, 1)))
            if reason := why_cannot_afford(game, piece):
                return reason
            return f"Every room has a {kind}. Build a room, or remove one {kind}."
        where = "a + between two rooms" if kind == "room" else "a marked place"
        return f"Click {where} for {piece.name}."


def campaign_text(game: Game) -> str:
    """For a game that has come to the end of its campaign, or gone on past it."""
    raids = game.raids[: game.design.cycles]
    repelled = sum(raid.winner == DUNGEON for raid in raids)
    return f"Campaign complete: {repelled:,} of {counted(len(raids), 'raid')} repelled"


def piece_text(piece: Piece) -> str:
    return f"{piece.name} ({facts})" if (facts := piece_facts(piece)) else piece.name


def piece_facts(piece: Piece) -> str:
    defense = "defense varies" if callable(piece.defense) else f"defense {piece.defense:,}"
    facts = [defense] * bool(piece.defense) + [f"reward +{piece.reward:,}"] * bool(piece.reward)
    return ", ".join(facts)


def _spot_of(action: Buy | Remove) -> Spot:
    if isinstance(action, Buy) and action.place == "room":
        return Spot("door", action.position)
    return Spot(action.place or "room", action.position)
