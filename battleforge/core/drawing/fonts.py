"""Installed fonts for the letters that matplotlib's own lacks. Import it late, like the painter."""

from contextlib import suppress
from dataclasses import replace
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import FigureBase
from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

# It comes with matplotlib, and draws any letter as a box that shows its script. Unless it is asked
# for by name, each such letter also gives a warning.
LAST_RESORT = "Last Resort High-Efficiency"


def find_fonts(figure: FigureBase) -> None:
    """Give each text of a figure the further fonts that it needs."""
    for text in figure.findobj(Text):
        if text.get_text().isascii():
            continue
        own = font_manager.get_font(font_manager.findfont(text.get_fontproperties()))
        missing = (c for c in text.get_text() if c != "\n" and not own.get_char_index(ord(c)))
        if further := dict.fromkeys(map(_family_with, missing)):
            # The last resort would hide any font that came after it.
            families = dict.fromkeys([*text.get_fontfamily(), *further])
            text.set_fontfamily(sorted(families, key=lambda name: LAST_RESORT in name))


@cache
def _family_with(letter: str) -> str:
    for entry in _installed():
        if (font := _opened(entry)) is not None and font.get_char_index(ord(letter)):
            return _in_every_weight(entry)
    return _in_every_weight(next(each for each in fontManager.ttflist if each.name == LAST_RESORT))


@cache
def _installed() -> list[FontEntry]:
    """Upright faces, the plainest first."""
    known = {entry.fname for entry in fontManager.ttflist}
    for path in sorted({*font_manager.findSystemFonts()} - known):  # newer than matplotlib's list
        with suppress(Exception):  # as matplotlib does: a font may be unreadable in many ways
            fontManager.addfont(path)
    faces = (e for e in fontManager.ttflist if e.style == "normal" and "Last" not in e.name)
    return sorted(
        faces, key=lambda e: (e.weight not in (400, "normal"), "Sans" not in e.name, e.name)
    )


@cache
def _opened(entry: FontEntry) -> FT2Font | None:
    with suppress(OSError, RuntimeError):  # it may have been uninstalled
        font = FT2Font(entry.fname, face_index=entry.index)
        return font if font.scalable else None
    return None


@cache
def _in_every_weight(entry: FontEntry) -> str:
    """A name for this one face. Under its own, matplotlib would complain that it has no bold."""
    name = f"{entry.name} (fallback)"
    fontManager.ttflist += [replace(entry, name=name, weight=each) for each in (400, 700)]
    return name
