"""A person's time with one match: undo, restart, and watching a replay. It holds no widget."""

from random import Random
from typing import Any, Generic

from battleforge.core.dice import new_seed
from battleforge.core.errors import IllegalActionError
from battleforge.core.protocols import M, moments
from battleforge.widgets.timeline import Timeline

REPLAY_REFUSAL = "This is a replay. To play on, press Take over from here."


class Sitting(Generic[M]):
    """A game adds what clicks mean. A refusal raises `IllegalActionError`, with the reason."""

    def __init__(self, match: M, coin: Random) -> None:
        """The `coin` gives each restart its seed."""
        self._timeline, self._coin = Timeline(moments(match)), coin
        self.recording: list[M] = []  # every moment of the match that was opened as a replay
        self.is_watching = False
        self._watched = 0
        self._left: list[M] = []  # for a restart or another match

    @property
    def match(self) -> M:
        return self._timeline.present

    @property
    def whole_match(self) -> M:
        """Of a replay, this includes what has not been watched yet."""
        return self.recording[-1] if self.is_watching else self.match

    def put_down(self) -> None:
        """Drop whatever is selected or under way, since the match has jumped."""

    def cancel(self) -> None:
        """What the Escape key does."""

    def _is_persons_moment(self, match: M) -> bool:
        """Whether undo and redo stop here."""
        return True

    def _next_first(self) -> str:
        return self.match.first

    def watch(self) -> None:
        """Show the match as a replay: from its start, or else from where it was taken over."""
        self.recording = self.recording or moments(self.match)
        self.is_watching = True
        self.seek(self._watched)

    def seek(self, position: int) -> None:
        self._watched, self._timeline = position, Timeline(self.recording[: position + 1])
        self.put_down()

    def take_over(self) -> None:
        if self.match.is_over:
            raise IllegalActionError("The match is over. Step back to take over before its end.")
        self.is_watching = False

    def play(self, action: object) -> None:
        self._require_own_match()
        self._timeline.extend([self.match.apply(action)])

    def can_step(self, direction: int) -> bool:
        return self._timeline.can_step(direction, self._is_stop)

    def step(self, direction: int) -> None:
        """Undo (-1) or redo (1) one of a person's actions, with whatever followed by itself."""
        self._timeline.step(direction, self._is_stop)
        self.put_down()

    def restart(self) -> None:
        opening: Any = self.match.design.start(self._next_first(), new_seed(self._coin))
        self.resume(opening)

    def resume(self, match: M) -> None:
        """Go on with another match. Undo leads back through it to the present one."""
        self._left.append(self.match)
        self._timeline.extend(moments(match))
        self.put_down()

    def _is_stop(self, match: M) -> bool:
        return self._is_persons_moment(match) or any(match is left for left in self._left)

    def _require_own_match(self) -> None:
        if self.is_watching:
            raise IllegalActionError(REPLAY_REFUSAL)
