"""A chart's colours on a dark page. One SVG has both, and follows the page that shows it."""

from battleforge.core.drawing.colours import BLUE
from battleforge.reports.plots.colours import (
    FAINT,
    INK,
    OVERLAP,
    QUIET,
    SERIES,
    TARGET_BAND,
    WARNING_COLOUR,
)

PAPER, DARK_PAPER = "#ffffff", "#171c24"  # as in report.css
DARK = {
    PAPER: DARK_PAPER,
    INK: "#e4e9f0",
    QUIET: "#a3aebd",
    FAINT: "#333c4a",
    WARNING_COLOUR: "#ff8fa8",
    TARGET_BAND: "#24406a",
    OVERLAP: "#453d26",
    SERIES[0]: "#1f8ad1",
    SERIES[6]: "#b9bfc8",
    BLUE.body: "#3d6be0",
}


def with_dark_style(svg: str) -> str:
    rules = [f'text:not([style*="fill:"]){{fill:{DARK[INK]}}}']
    for paint in ("fill", "stroke"):
        for light, dark in DARK.items():
            if (written := f"{paint}: {light}") in svg:
                shapes = ":not(text)" * (light == PAPER)  # white lettering stands on a colour
                rules.append(f'{shapes}[style*="{written}"]{{{paint}:{dark}!important}}')
    return svg.replace(
        "</style>", f"@media (prefers-color-scheme:dark){{{''.join(rules)}}}</style>", 1
    )
