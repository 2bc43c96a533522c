"""How a formula or a script differs from its earlier version, in one line."""

import re
from difflib import SequenceMatcher
from textwrap import dedent

from battleforge.analysis.parameters.differences import ARROW
from battleforge.core.text.words import counted
from battleforge.formulas.scripts import Written, as_text

MOST_LINES_QUOTED = 6
CONTEXT = 3  # words kept on each side of a change in a long line

_CODE = re.compile(r"""(?:'[^']*'|"[^"]*"|[^#])*""")  # a line, up to its comment


def _code_lines(written: Written) -> list[str]:
    """Without comments, blank lines and the common indent."""
    lines = (_CODE.findall(line)[0].rstrip() for line in as_text(written).splitlines())
    return dedent("\n".join(filter(None, lines))).splitlines()


def _quoted(lines: list[str]) -> str:
    return f'"{" / ".join(line.strip() for line in lines)}"'


def script_text(written: Written) -> str:
    lines = _code_lines(written)
    return _quoted(lines) if len(lines) <= MOST_LINES_QUOTED else counted(len(lines), "line")


def formula_change(before: Written, after: Written) -> str:
    """Empty if only its comments or spacing differ."""
    old, new = _code_lines(before), _code_lines(after)
    matcher = SequenceMatcher(a=[*map(_unspaced, old)], b=[*map(_unspaced, new)], autojunk=False)
    edits = [
        (old[start:stop], new[new_start:new_stop])
        for kind, start, stop, new_start, new_stop in matcher.get_opcodes()
        if kind != "equal"
    ]
    if sum(len(gone) + len(come) for gone, come in edits) > MOST_LINES_QUOTED:
        return f"rewritten as {script_text(after)}"
    return ", and ".join(_edit_text(*edit) for edit in edits)


def _unspaced(line: str) -> tuple[object, ...]:
    """Its indent and its tokens."""
    return len(line) - len(line.lstrip()), *re.findall(r"""'[^']*'|"[^"]*"|\w+|\S""", line)


def _edit_text(gone: list[str], come: list[str]) -> str:
    if not gone or not come:
        return f"{'gains' if come else 'loses'} {_quoted(gone or come)}"
    if _quoted(gone) == _quoted(come):
        return f"indents {_quoted(come)} differently"
    old, new = (_quoted(lines)[1:-1].split(" ") for lines in (gone, come))
    blocks = SequenceMatcher(a=old, b=new, autojunk=False).get_opcodes()
    start, end = (
        stop - first - CONTEXT if kind == "equal" and stop - first > CONTEXT + 1 else 0
        for kind, first, stop, *_ in (blocks[0], blocks[-1])
    )
    excerpts = (
        " ".join([*"…" * bool(start), *words[start : len(words) - end], *"…" * bool(end)])
        for words in (old, new)
    )
    return f" {ARROW} ".join(f'"{each}"' for each in excerpts)
