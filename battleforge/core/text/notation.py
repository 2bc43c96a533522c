"""What to say of an action that cannot be read."""

from collections.abc import Mapping

from battleforge.core.errors import IllegalActionError
from battleforge.core.text.words import shown, suggestion


def unreadable(action: object, examples: Mapping[str, str]) -> IllegalActionError:
    """`examples` gives one action for each verb of the game's notation."""
    if not isinstance(action, str) or not action.strip():
        return IllegalActionError(
            f"{shown(action)} is not an action. Give one of match.legal_actions(), "
            f"or its notation, such as {next(iter(examples.values()))!r}."
        )
    verb = action.split()[0]
    advice = (
        f"Write it like {examples[verb]!r}." if verb in examples else suggestion(verb, examples)
    )
    return IllegalActionError(f"Cannot read the action {shown(action)}. {advice}")
