"""A finished chart laid out again for a phone, so that its text keeps its size."""

import re
from textwrap import fill
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Annotation, Text

WIDTH = 3.8  # inches: a screen of 390 pixels, less the page's margins
# In letters.
TITLE_LINE, NOTE_LINE, ROW_LINE, AXIS_LABEL, LEGEND_LINE = 38, 54, 24, 30, 50
LEGEND_SWATCH = 6
# In inches.
GAP, LINE, LOWEST_PLOT, AROUND_PLOT = 0.06, 0.155, 2.1, 0.9


def narrow(ax: Axes) -> None:
    """What stood beside the plot moves above or below it, or into the labels of its rows."""
    figure: Any = ax.figure
    plot = max(figure.get_figheight() - AROUND_PLOT, _row_labels(ax))
    plot = plot if ax.yaxis_inverted() else max(plot, LOWEST_PLOT)
    above = [_title(figure, ax), *_legend(figure, ax)]
    below = _notes(figure, ax)
    tops, bottoms = (
        [GAP + each.get_window_extent().height / figure.dpi for each in parts]
        for parts in (above, below)
    )
    height = sum(tops) + plot + sum(bottoms) + 2 * GAP
    figure.set_size_inches(WIDTH, height)
    _stack(above, tops, height - GAP, height)
    _stack(below, bottoms, sum(bottoms), height)
    figure.get_layout_engine().set(rect=(0, (sum(bottoms) + GAP) / height, 1, plot / height))


def _stack(parts: list[Any], heights: list[float], top: float, whole: float) -> None:
    for part, height in zip(parts, heights, strict=True):
        place = part.set_position if isinstance(part, Text) else part.set_bbox_to_anchor
        place((0.5, top / whole))
        part.set_in_layout(False)
        top -= height


def _moved(figure: Figure, like: Text, text: str) -> Text:
    look = {"color": like.get_color(), "fontproperties": like.get_fontproperties()}
    return figure.text(0.5, 1, text, ha="center", va="top", **look)  # type: ignore[arg-type]


def _title(figure: Figure, ax: Axes) -> Text:
    title = _moved(figure, ax.title, fill(ax.get_title(), TITLE_LINE))
    ax.set_title("", pad=0)
    return title


def _legend(figure: Figure, ax: Axes) -> list[Any]:
    if (old := ax.get_legend()) is None:
        return []
    labels = [text.get_text().replace("\n", " ") for text in old.get_texts()]
    handles: Any = old.legend_handles
    old.remove()
    widths = [len(label) + LEGEND_SWATCH for label in labels]
    columns = len(labels) if sum(widths) <= LEGEND_LINE else LEGEND_LINE // max(widths)
    legend = figure.legend(
        handles,
        [fill(label, LEGEND_LINE - LEGEND_SWATCH) for label in labels],
        title=old.get_title().get_text() or None,
        prop=old.get_texts()[0].get_fontproperties(),
        title_fontproperties=old.get_title().get_fontproperties(),
        loc="upper center",
        ncols=max(1, columns),
        frameon=False,
        borderpad=0,
        borderaxespad=0,
        columnspacing=1,
        handlelength=1.8,
        handletextpad=0.5,
    )
    for text, was in zip(legend.get_texts(), old.get_texts(), strict=True):
        text.set_fontfamily(was.get_fontfamily())
    return [legend]


def _notes(figure: Figure, ax: Axes) -> list[Text]:
    """The lines under the x axis, but for a short first one that names it."""
    label = ax.xaxis.label
    first, _, rest = label.get_text().partition("\n")
    names_axis = len(first) <= AXIS_LABEL and not first.endswith(".")
    notes = [(label, rest if names_axis else label.get_text())]
    label.set_text(first if names_axis else "")
    for text in [*ax.texts]:
        if isinstance(text, Annotation) and text.xycoords is label:
            notes.append((text, text.get_text()))
            text.remove()
    return [_moved(figure, like, _refilled(words)) for like, words in notes if words]


def _refilled(text: str) -> str:
    paragraphs = re.split(r"\n(?![a-z])", text)
    return "\n".join(fill(each.replace("\n", " "), NOTE_LINE) for each in paragraphs)


def _row_labels(ax: Axes) -> float:
    """Wraps each, with the note in its row's margin under it. Returns the height that they need."""
    if not ax.yaxis_inverted():
        return 0
    rows = dict(zip(ax.get_yticks().tolist(), ax.get_yticklabels(), strict=True))
    texts = {y: fill(label.get_text(), ROW_LINE) for y, label in rows.items()}
    for note in [*ax.texts]:
        x, y = note.get_position()
        across, _ = (note.get_transform() - ax.transAxes).transform((x, y))
        if across > 1.01 and y in rows and not isinstance(note, Annotation):
            figure, bracket, interval = note.get_text().replace("\n", " ").partition(" (")
            texts[y] += f"\n{fill(figure, ROW_LINE)}" + (bracket and f"\n({interval}")
            rows[y].set_fontweight(note.get_fontweight())
            note.remove()
    ax.set_yticks(list(texts), list(texts.values()))
    lines = max((text.count("\n") + 1 for text in texts.values()), default=0)
    return len(texts) * (lines * LINE + GAP) + 3 * LINE
