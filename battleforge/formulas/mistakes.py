"""What is wrong with a formula, and where."""

from dataclasses import dataclass
from typing import Literal

from battleforge.core.errors import Violation, violation
from battleforge.core.text.words import printable

Rule = Literal["bad_formula", "reserved_name", "missing_table_entry", "never_used"]

WIDEST_EXCERPT = 90


@dataclass(frozen=True)
class Mistake:
    """Lines and columns count from 1."""

    problem: str  # with its fix
    line: int
    column: int
    length: int
    line_text: str
    rule: Rule = "bad_formula"

    def excerpt(self) -> str:
        """The line, or its part around the place, and under it a line that points there."""
        indent = len(self.line_text) - len(self.line_text.lstrip())
        start = min(self.column - 1, indent)
        if self.column - start > WIDEST_EXCERPT * 3 // 4:
            start = self.column - WIDEST_EXCERPT // 2
        before = "…" * (start > indent)
        after = "…" * (len(self.line_text) > start + WIDEST_EXCERPT)
        shown = printable(self.line_text[start : start + WIDEST_EXCERPT])
        gap = self.column - 1 - start
        pointer = " " * (len(before) + gap) + "^" * max(1, min(self.length, len(shown) - gap))
        return f"{before}{shown}{after}\n{pointer}"

    def at(self, path: str) -> Violation:
        excerpt = "".join(f"\n      {line}" for line in self.excerpt().split("\n"))
        message = f"{path}, line {self.line}, column {self.column}: {self.problem}{excerpt}"
        return violation(self.rule, message, path=path, line=self.line, column=self.column)


class MistakeError(Exception):
    """It ends the checking of one statement."""

    def __init__(self, mistake: Mistake) -> None:
        super().__init__(mistake)
        self.mistake = mistake
