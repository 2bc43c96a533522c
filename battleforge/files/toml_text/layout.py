"""A TOML text taken apart into lines that own their comments, and put together byte for byte.

tomlkit's tree will not do for this: it files the comment above a heading under the table before
it, and it can neither rename a key nor add one at a chosen place.
"""

import re
import tomllib
from collections import Counter
from dataclasses import dataclass

from battleforge.core.model.fields import KeyPath

Key = str | int  # a number picks from a list

_STRING = r"""(?s:"{3}(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*')"""
NAME = re.compile(rf"[\w-]+|{_STRING}")
_GAP = r"[ \t]*(?:#.*)?\n(?:(?:[ \t]*#.*\n)*[ \t]*\n)*"  # up to the last blank line
_CLOSING = {"": "", "[": "]", "{": "}"}


@dataclass(eq=False)
class Line:
    """A heading, a key with its value, or an item of a list. Its text is in the fields' order."""

    path: KeyPath  # from the start of its block
    gap: str = "\n"  # the line break before it, blank lines, and comments that stand apart
    notes: str = ""  # the comments directly above
    indent: str = ""
    key: str = ""  # with its brackets or its equals sign
    value: "str | Block" = ""
    comma: str = ""
    tail: str = ""  # the comment at the end

    @property
    def is_heading(self) -> bool:
        return self.key.startswith("[")

    @property
    def section(self) -> KeyPath:
        """The path of the heading that this is, or that it stands under."""
        return self.path if self.is_heading else self.path[: -len(NAME.findall(self.key))]

    def is_within(self, path: KeyPath) -> bool:
        return self.path[: len(path)] == path


@dataclass
class Block:
    """A whole document, an inline table or a list."""

    lines: list[Line]
    end: Line  # holds only what follows the last line
    bracket: str = ""
    ends_in_comma: bool = False

    def __str__(self) -> str:
        text, after_comment = "", False
        for line in [*self.lines, self.end]:
            comma = line.comma or ("," if self.bracket and line is not self.end else "")
            if [line] == self.lines[-1:] and not self.ends_in_comma:
                comma = comma.removesuffix(",")
            gap = line.gap or ("\n" if after_comment or line.notes else "")
            text += f"{gap}{line.notes}{line.indent}{line.key}{line.value}{comma}{line.tail}"
            after_comment = "#" in line.tail
        if not self.bracket:
            return text.removeprefix("\n")
        return self.bracket + text + _CLOSING[self.bracket]


def read_document(text: str) -> Block:
    """The layout of a text that is known to be valid TOML."""
    return _Reader("\n" + text).block()  # so that the first line has a gap like any other


def read_value(text: str) -> str | Block:
    return _Reader(text).value()


def comments_in(text: str) -> list[str]:
    return [token for token in re.findall(rf"{_STRING}|#.*", text) if token.startswith("#")]


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.position = text, 0

    def take(self, pattern: str) -> str:
        """Move past the pattern, if it comes next."""
        found = re.compile(pattern).match(self.text, self.position)
        taken = found[0] if found else ""
        self.position += len(taken)
        return taken

    def value(self) -> str | Block:
        if bracket := self.take(r"[\[{]"):
            return self.block(bracket)
        if scalar := self.take(rf"{_STRING}|[^,\]}}#\n]*[^,\]}}#\s]"):
            return scalar
        raise ValueError(f"no value at character {self.position}")

    def block(self, bracket: str = "") -> Block:
        lines: list[Line] = []
        section: KeyPath = ()
        rows: Counter[KeyPath] = Counter()
        while True:
            gap = self.take(_GAP)
            line = Line((), gap, self.take(r"(?:[ \t]*#.*\n?)*"), self.take(r"[ \t]*"))
            if self.take(r"[\]}]") or self.position == len(self.text):
                end = Line((), gap + line.notes, indent=line.indent)
                return Block(lines, end, bracket, bool(lines and lines[-1].comma))
            if bracket == "[":
                line.path = (len(lines),)
            elif heading := self.take(rf"\[+(?:{_STRING}|[^\]])*\]+"):
                line.key = heading
                line.path = section = _heading_path(heading, rows)
            else:
                line.key = self.take(rf"(?:{_STRING}|[^=])*=[ \t]*")
                line.path = (*section, *_names(line.key))
            if not line.is_heading:
                line.value = self.value()
            line.comma = self.take(r"(?:\s|#.*\n)*,")
            line.tail = self.take(r"[ \t]*(?:#.*)?(?=\n|\Z)")
            lines.append(line)


def _names(key: str) -> list[str]:
    return [next(iter(tomllib.loads(f"{name} = 0"))) for name in NAME.findall(key)]


def _heading_path(heading: str, rows: Counter[KeyPath]) -> KeyPath:
    """`rows` counts the `[[headings]]` so far, each of which adds an item to its list."""
    *parents, last = _names(heading)
    path: KeyPath = ()
    for name in parents:
        path += (name,)
        if path in rows:
            path += (rows[path] - 1,)
    path += (last,)
    if heading.startswith("[["):
        rows[path] += 1
        path += (rows[path] - 1,)
    return path
