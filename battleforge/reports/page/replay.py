"""A typical match, as frames that a page can step through without a script."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from battleforge.analysis.results.match_rows import typical_match
from battleforge.analysis.results.results import Results
from battleforge.core.drawing.shapes import Picture
from battleforge.core.drawing.svg import element, framed
from battleforge.core.text.words import counted
from battleforge.reports.page.blocks import Frame, Replay, Section
from battleforge.reports.page.context import GamePages

MOST_FRAMES = 160
MOST_LINES = 6  # in a caption


def typical_section(results: Results, game: GamePages, name: str) -> Section:
    """`name` keeps this match's parts apart from another's on the page."""
    counts = results.matches["winner"].value_counts(dropna=False)
    winner = counts.index[0] if isinstance(counts.index[0], str) else None
    number = typical_match(results.matches, winner)
    match = results.replay(number)
    moments = _moments(match, game.tell(match))
    pictures, captions = zip(*((game.draw(at), words) for at, words in moments), strict=True)
    parts, frames = _shared_parts(pictures, name)
    words = (
        f"Match {number:,} has the most common result and a middling length: it "
        f"{f'is won by {winner}' if winner else 'ends undecided'} after "
        f"{counted(len(match.history), 'action')}."
    )
    steps = map(Frame, frames, captions)
    return Section("A typical match", [words, Replay(name, parts, [*steps])])


def _moments(match: Any, log: Sequence[str]) -> Iterator[tuple[Any, str]]:
    """Each moment to show, with what led to it. A long match goes several actions at a time.

    An action with an empty entry in the log is shown with the one before it.
    """
    at, told = match.design.start(match.first, match.seed), [i for i, e in enumerate(log) if e]
    stride = max(1, -(-len(told) // MOST_FRAMES))
    yield at, "The start."
    for start, end in pairwise([0, *told[stride::stride], len(log)] if told else []):
        for action in match.history[start:end]:
            at = at.apply(action)
        lines = [entry.replace("\n", " ") for entry in log[start:end] if entry]
        yield at, "\n".join([*["…"] * (len(lines) > MOST_LINES), *lines[-MOST_LINES:]])


def _shared_parts(pictures: Sequence[Picture], name: str) -> tuple[str, list[str]]:
    """Shapes that always come and go together, such as a token's, are written only once."""
    seen_in = defaultdict(list)
    for position, picture in enumerate(pictures):
        for shape in set(picture.shapes):
            seen_in[shape].append(position)
    parts: dict[Any, int] = {}
    frames = []
    for picture in pictures:
        runs = (tuple(run) for _, run in groupby(picture.shapes, seen_in.__getitem__))
        numbers = [parts.setdefault(run, len(parts)) for run in runs]
        frames.append(framed(picture, (f'<use href="#{name}-{each}"/>' for each in numbers)))
    groups = (f'<g id="{name}-{at}">{"".join(map(element, run))}</g>' for run, at in parts.items())
    return "".join(groups), frames
