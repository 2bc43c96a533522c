"""Renames, removes and adds the members of a table or list, in the style that it is written in."""

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from battleforge.core.model.fields import KeyPath
from battleforge.files.toml_text.layout import NAME, Block, Key, Line, comments_in
from battleforge.files.toml_text.spelling import heading, key_text, pairs, sections, takes_heading


@dataclass
class Group:
    """The members of one table or list, wherever in a block their lines are."""

    block: Block
    path: KeyPath

    @classmethod
    def at(cls, block: Block, path: KeyPath) -> "Group":
        for line in block.lines:
            if isinstance(line.value, Block) and line.path == path[: len(line.path)]:
                return cls.at(line.value, path[len(line.path) :])
        return cls(block, path)

    def lines(self, *inner: Key) -> list[Line]:
        return [line for line in self.block.lines if line.is_within(self.path + inner)]

    def members(self) -> dict[Key, Line]:
        """The first line of each member, in the order of the text."""
        firsts: dict[Key, Line] = {}
        for line in self.lines():
            if line.path != self.path:
                firsts.setdefault(line.path[len(self.path)], line)
        return firsts

    def rename(self, names: Mapping[Key, Key]) -> None:
        depth = len(self.path)
        for line in self.lines():
            if line.path == self.path or (new := names[line.path[depth]]) == line.path[depth]:
                continue
            line.path = (*self.path, new, *line.path[depth + 1 :])
            from_end = sum(isinstance(step, str) for step in line.path[depth:])
            spelt = list(NAME.finditer(line.key))
            if isinstance(new, str) and from_end <= len(spelt):  # or else its heading names it
                start, stop = spelt[-from_end].span()
                line.key = line.key[:start] + key_text(new) + line.key[stop:]

    def remove(self, key: Key, keep_comments: bool = False) -> None:
        first, *others = self.members().values()
        lines = self.lines(key)
        if keep_comments:
            for line in lines:
                for comment in comments_in(f"{line.notes}{line.value}{line.comma}{line.tail}"):
                    line.gap = (line.gap or "\n") + f"{line.indent}{comment}\n"
        elif first in lines and others:  # a comment above the first may be about them all
            others[0].notes = first.notes + others[0].notes
        for line in lines:
            _cut(self.block, line)

    def add(self, key: Key, value: Any, later: Container[Key]) -> None:
        """Write a new member before the `later` ones. A table takes after the one next to it."""
        path, members = (*self.path, key), self.members()
        before = [line for name, line in members.items() if name not in later]
        after = [line for name, line in members.items() if name in later]
        tables = [line for line in before[::-1] + after if self._opens_table(line)]
        if self.block.bracket or not takes_heading(path, value):
            self._add_pairs(path, value, after, dotted=False)
        elif self.path and tables and not tables[0].is_heading:
            self._add_pairs(path, value, after, dotted=len(tables[0].path) > len(path))
        else:
            lines = list(sections(path, value))
            for line in lines:
                line.indent = tables[0].indent if tables else ""
            self._add_sections(lines, after)

    def _opens_table(self, line: Line) -> bool:
        is_inline = isinstance(line.value, Block) and line.value.bracket == "{"
        return is_inline or line.is_heading or len(line.path) > len(self.path) + 1

    def _add_sections(self, lines: list[Line], after: list[Line]) -> None:
        everything = self.block.lines
        siblings = [line for line in self.lines() if line.path != self.path]
        index = self._place(siblings or self.lines(), after)
        while index < len(everything) and not everything[index].is_heading:
            index += 1
        _paste(self.block, index, lines, apart=True)

    def _add_pairs(self, path: KeyPath, value: Any, after: list[Line], dotted: bool) -> None:
        block, depth = self.block, len(self.path)
        own = [line for line in self.lines() if block.bracket or len(line.section) <= depth]
        if not own and not block.bracket:  # only the tables inside it have headings so far
            own = [heading(self.path)]
            self._add_sections(own, self.lines())
        section = () if block.bracket else own[0].section
        lines = list(pairs(path, value, section, dotted))
        indents = [line.indent for line in own if line.gap]
        if not own and block.bracket == "[" and (block.end.gap or isinstance(value, dict)):
            indents, block.ends_in_comma = [block.end.indent + "  "], True
            block.end.gap = block.end.gap or "\n"
        for line in lines:
            line.gap, line.indent = ("\n", indents[-1]) if indents else ("", " ")
        if not own and not indents:
            lines[0].indent = block.end.indent = " " if block.bracket == "{" else ""
        _paste(block, self._place(own, after), lines, apart=len(lines) > 1)

    def _place(self, lines: list[Line], after: list[Line]) -> int:
        """The index that follows as many of `lines` as come before all of `after`."""
        if before := list(takewhile(lambda line: line not in after, lines)):
            return self.block.lines.index(before[-1]) + 1
        return self.block.lines.index(lines[0]) if lines else 0


def _cut(block: Block, line: Line) -> None:
    """The gaps on both sides become one, with the comments of both."""
    index = block.lines.index(line)
    del block.lines[index]
    following = [*block.lines, block.end][index]
    if following is block.end or following.gap not in ("", "\n") or not line.gap:
        comments = line.gap.rstrip()
        gap = comments + (following.gap or ("\n" if comments else ""))
    else:
        gap = line.gap
    if not following.gap and following is not block.end:
        following.indent = line.indent
    following.gap = gap


def _paste(block: Block, index: int, lines: list[Line], apart: bool) -> None:
    first, following = lines[0], [*block.lines, block.end][index]
    if index == 0 and block.lines:  # the start of a block is spaced in its own way
        first.gap, following.gap = following.gap, first.gap
        first.indent, following.indent = following.indent, first.indent
    else:
        # Comments that hang under the line before stay under it.
        hanging, *rest = re.split(r"(?=\n(?![ \t]*#))", following.gap, maxsplit=1)
        first.gap, following.gap = hanging + ("\n\n" if apart else first.gap), "".join(rest)
    if apart and following.gap == "\n" and following is not block.end:
        following.gap = "\n\n"
    block.lines[index:index] = lines
