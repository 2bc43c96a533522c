"""Carries the comments of something that must be written again in another place or style."""

from collections.abc import Iterator
from typing import NamedTuple

from battleforge.core.model.fields import KeyPath
from battleforge.files.toml_text.edits import Group
from battleforge.files.toml_text.layout import Block, Line, comments_in


class Comment(NamedTuple):
    text: str
    about: KeyPath  # from the start of what is being carried
    ends_line: bool


def take_comments(document: Block, path: KeyPath) -> list[Comment]:
    """The comments in and directly above something that is about to be removed."""
    group = Group.at(document, path[:-1])
    taken: list[Comment] = []
    for line in group.lines(path[-1]):
        taken += _comments(line, line.path[len(group.path) + 1 :])
        line.notes = ""  # or the next member might inherit them
    return taken


def _comments(line: Line, about: KeyPath) -> Iterator[Comment]:
    yield from (Comment(text, about, False) for text in comments_in(line.notes))
    yield from (Comment(text, about, True) for text in comments_in(line.comma + line.tail))
    if isinstance(line.value, Block):
        for inner in [*line.value.lines, line.value.end]:
            yield from (Comment(text, about + inner.path, False) for text in comments_in(inner.gap))
            yield from _comments(inner, about + inner.path)


def put_comments(document: Block, path: KeyPath, comments: list[Comment]) -> None:
    for comment in comments:
        line = _nearest_line(document, path + comment.about)
        if comment.ends_line and "#" not in line.tail:
            line.tail = f" {comment.text}"
        else:
            line.notes += f"{line.indent}{comment.text}\n"


def _nearest_line(block: Block, path: KeyPath) -> Line:
    """The first of the lines that share the most of `path` and have room for a comment."""

    def shared(line: Line) -> int:
        return max(size for size in range(len(path) + 1) if line.is_within(path[:size]))

    line = max(block.lines, key=shared)
    rest, inner = path[len(line.path) :], line.value
    if rest and isinstance(inner, Block) and inner.lines:
        nearer = _nearest_line(inner, rest)
        if nearer.gap or (inner.bracket == "[" and isinstance(nearer.value, Block)):
            return nearer
    return line
