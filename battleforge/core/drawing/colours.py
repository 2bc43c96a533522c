"""The teams' colours, the same on a board and in a chart."""

from collections.abc import Sequence
from typing import NamedTuple

from battleforge.core.drawing.palette import INK


class TeamColours(NamedTuple):
    body: str
    edge: str
    lettering: str


# One is light and one dark, so the teams differ with no colour vision at all.
ORANGE = TeamColours("#ffa235", "#5c2f00", INK)
BLUE = TeamColours("#2451c4", "#f2f6ff", "#ffffff")
NEUTRAL = TeamColours("#c3c8d0", INK, INK)


def team_colours(teams: Sequence[str], team: str | None) -> TeamColours:
    """Grey stands for nobody, and for the extra teams that a draft may have."""
    if team not in teams[:2]:
        return NEUTRAL
    swapped = "blue" in teams[0].lower()  # a team called blue would be confusing in orange
    return BLUE if (team != teams[0]) != swapped else ORANGE


def mixed(colour: str, other: str, share: float) -> str:
    """`colour` with a `share` of `other` in it."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()
