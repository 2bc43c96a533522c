"""What the hero can do, and its notation."""

from dataclasses import dataclass

from battleforge.core.text.notation import unreadable


@dataclass(frozen=True, slots=True)
class Play:
    card: str

    kind = "play"

    def __str__(self) -> str:
        return f"play {self.card}"


@dataclass(frozen=True, slots=True)
class End:
    kind = "end"

    def __str__(self) -> str:
        return "end"


Action = Play | End


def as_action(action: object) -> Action:
    """An action from itself or from its notation."""
    if isinstance(action, Action):
        return action
    match action.split() if isinstance(action, str) else []:
        case ["play", card]:
            return Play(card)
        case ["end"]:
            return End()
    raise unreadable(action, {"play": "play strike", "end": "end"})
