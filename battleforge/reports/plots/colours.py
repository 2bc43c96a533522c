"""The colours and markers of every plot."""

from collections.abc import Iterable
from itertools import cycle

INK = "#1f2733"
QUIET = "#5d6878"
FAINT = "#e3e7ec"
WARNING_COLOUR = "#a3123f"
TARGET_BAND = "#cfe3fb"
OVERLAP = "#fdeec2"
# The first seven follow Okabe and Ito, and stay apart under the common kinds of colour blindness.
SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444", "#8f7ad6")
MARKERS = "osD^vPX"  # one fewer than the colours, so that a pair seldom repeats


def series_colours(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(dict.fromkeys(names), cycle(SERIES)))
