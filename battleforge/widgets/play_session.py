"""The state behind one match view: undo, restart, resume and replays. It holds no widget."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import Any, Generic

from battleforge.core.dice import new_seed
from battleforge.core.errors import IllegalActionError, UsageError
from battleforge.core.protocols import M, Match, Setup, states
from battleforge.widgets.parts import Reporter
from battleforge.widgets.timeline import Timeline

REPLAY_REFUSAL = "This is a replay. To play on, press Take over from here."


@dataclass
class Playthrough(Generic[M]):
    """One match of a session. Restart and Resume each begin another."""

    timeline: Timeline[M]
    setup: Setup


class PlaySession(Reporter, Generic[M]):
    """A game adds what clicks mean. A refusal raises `IllegalActionError`, with the reason."""

    def __init__(self, match: M, rng: Random) -> None:
        """The `rng` gives each restart its seed."""
        super().__init__()
        self._opened_with, self._rng = match, rng
        self._first = Playthrough(Timeline(states(match)), match._setup)
        self._first.timeline.present = match  # how far a raid has come is not in the history
        self._playthroughs = Timeline([self._first])
        self.recording: list[M] = []  # every moment of the match that was opened as a replay
        self.is_watching = False
        self._watched = 0
        self._played_out: M | None = None
        self._set_aside: Timeline[Playthrough[M]] | None = None  # play that was left for the replay

    @property
    def _timeline(self) -> Timeline[M]:
        return self._playthroughs.present.timeline

    @property
    def match(self) -> M:
        return self._timeline.present

    @property
    def setup(self) -> Setup:
        return self._playthroughs.present.setup

    @setup.setter
    def setup(self, setup: Setup) -> None:
        self._playthroughs.present.setup = setup

    @property
    def whole_match(self) -> M:
        """Of a replay, this includes what has not been watched yet."""
        return self.recording[-1] if self.is_watching else self.match

    @property
    def is_played_out(self) -> bool:
        """Whether the match was brought to its end here, and not just opened or watched there."""
        return self.match is self._played_out

    def _seat(self, bots: Mapping[str, str]) -> None:
        if bots != self.setup.bots:
            self.setup = self.setup._replace(bots=bots, seated_at=len(self.match.history))

    def clear_selection(self) -> None:
        """Drop whatever is selected or under way, since the match has jumped."""

    @property
    def can_cancel(self) -> bool:
        """If not, the Escape key hands the keyboard back to the notebook."""
        return False

    def cancel(self) -> None:
        """What the Escape key does."""

    def caveat(self) -> str:
        """What could not be reopened as it was saved, if anything."""
        return ""

    def _is_persons_moment(self, match: M) -> bool:
        """Whether undo and redo stop here."""
        return True

    def _play_pending(self) -> None:
        """Play what a person has asked for and the view has held back, so that undo covers it."""

    def _next_first(self) -> str:
        return self._opened_with.first

    def watch(self) -> None:
        """Show the match as a replay: from its start, or else from where it was taken over."""
        if self.recording:
            self._play_pending()
            self._set_aside = self._playthroughs
        self.recording = self.recording or states(self.match)
        self.is_watching = True
        self.seek(self._watched)

    def seek(self, position: int) -> None:
        self._first = Playthrough(Timeline(self.recording[: position + 1]), self._first.setup)
        self._watched, self._playthroughs = position, Timeline([self._first])
        self.clear_selection()

    @property
    def has_play_set_aside(self) -> bool:
        return self.is_watching and self._set_aside is not None

    def return_to_play(self) -> None:
        if self._set_aside is not None:
            self._playthroughs, self.is_watching = self._set_aside, False
            self.clear_selection()

    def take_over(self) -> str | None:
        if self.match.is_over:
            raise IllegalActionError("The match is over. Step back to take over before its end.")
        self.is_watching, earlier = False, self._set_aside
        if earlier is None or all(each.timeline.present in self.recording for each in earlier.past):
            return None
        match, setup, self._playthroughs = self.match, self.setup, earlier
        self._begin(match, setup)
        return "Taken over afresh. Undo leads back to your earlier play."

    def play(self, action: object) -> None:
        self._require_own_match()
        self._go_on_to(self.match.apply(action))

    def _go_on_to(self, match: M) -> None:
        if (played := len(self.match.history)) < self.setup.seated_at:  # undo went back past that
            self.setup = self.setup._replace(seated_at=played)
        if match.is_complete and not self.match.is_complete:
            self._played_out = match
        self._timeline.extend([match])
        self._playthroughs.extend([])

    def can_step(self, direction: int) -> bool:
        is_possible = self._timeline.can_step(direction, self._is_persons_moment)
        return is_possible or self._playthroughs.can_step(direction)

    def step(self, direction: int) -> None:
        """Undo (-1) or redo (1) one thing that a person did, with whatever followed by itself."""
        self._play_pending()
        if self._timeline.can_step(direction, self._is_persons_moment):
            self._timeline.step(direction, self._is_persons_moment)
        else:
            self._playthroughs.step(direction)
        self.clear_selection()

    def restart(self) -> str | None:
        """Always on the design that the session was opened with."""
        own, present = self._opened_with.design, self.match.design
        earlier = reversed(self._playthroughs.past)
        setup = next(each.setup for each in earlier if each.timeline.present.design == own)
        opening: Any = own.start(self._next_first(), new_seed(self._rng))
        self._begin(opening, Setup(setup.file, setup.bots))
        if present == own:
            return None
        return f"Restarted {own.title} with your numbers, not the file's. Undo leads back."

    def resume(self, match: Match) -> str:
        """Go on with a saved match. One that does not say who played it keeps the present bots."""
        if not isinstance(match, type(self.match)):
            raise UsageError("That is a match of another game. Open it with bf.play(bf.load(...)).")
        bots = self._resumed_bots(match) if match._setup.bots is None else None
        self._begin(match, match._setup)
        if bots is not None:
            self._seat(bots)
            self.clear_selection()
        return f"{self._resumed_text()} {self.caveat()}".strip()

    def _resumed_bots(self, match: M) -> Mapping[str, str] | None:
        if self.setup.bots is None:
            return None
        return {team: bot for team, bot in self.setup.bots.items() if team in match.design.team_ids}

    def _resumed_text(self) -> str:
        own, saved = self._opened_with.design, self.match.design
        if saved == own:
            return f"Resumed {saved.title}. Undo leads back."
        if saved.id != own.id:
            return f"Resumed {saved.title}. Undo leads back, and Restart plays {own.title}."
        return (
            f"Resumed {saved.title} with the file's numbers, which differ from yours. "
            "Undo leads back, and Restart plays yours."
        )

    def _begin(self, match: M, setup: Setup) -> None:
        self._play_pending()
        self._timeline.extend([])
        self._playthroughs.extend([Playthrough(Timeline([match]), setup)])
        self.clear_selection()

    def _require_own_match(self) -> None:
        if self.is_watching:
            raise IllegalActionError(REPLAY_REFUSAL)
