"""A match's log as people read it: by name, with a line for each strike and each trigger."""

from dataclasses import replace

from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.narration import opening_text, step_text
from battleforge.tactics.rules.play import opening_events
from battleforge.tactics.text.names import called

NEW_LINE = "\n\N{BULLET} "


def told_log(match: Match, start: int = 0) -> list[str]:
    """An entry for each action from this one on, as in `match.log`."""
    names, earlier = called(match.design), replace(match, winner=None, reason=None)
    return [
        step_text(step, match if step is match._steps[-1] else earlier, names.__getitem__, NEW_LINE)
        for step in match._steps[start:]
    ]


def eventful_log(match: Match) -> list[str]:
    """`told_log`, with an empty entry where one unit's turn ends and nothing comes of it."""
    return [
        "" if step.turn_of and not step.events and step is not match._steps[-1] else entry
        for step, entry in zip(match._steps, told_log(match), strict=True)
    ]


def told_opening(match: Match) -> str:
    """Empty unless a trigger did something before the first action."""
    events = opening_events(match)
    return opening_text(events, called(match.design).__getitem__, NEW_LINE) if events else ""
