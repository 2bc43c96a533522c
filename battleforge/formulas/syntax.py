"""From a designer's text to Python's syntax tree, with the usual slips explained.

Python is given a copy in which every word and number is a run of underscores. So `2d6`, accents
and a stat called `class` all parse, columns count characters, and names are read from the text.
"""

import ast
import re
from fractions import Fraction

from battleforge.core.text.words import only_letters
from battleforge.formulas.mistakes import Mistake, MistakeError, Rule
from battleforge.formulas.vocabulary import KEYWORDS

MOST_PARTS, MOST_DEPTH = 2_000, 40
MOST_CHARACTERS = 200_000
TOO_LONG = f"this has over {MOST_PARTS:,} parts. Move some of its numbers into a table."
TOO_DEEP = f"this is nested over {MOST_DEPTH} deep. Work it out in steps, or use a table."

_QUOTED_OR_COMMENT = re.compile(r"""'[^'\n]*'|"[^"\n]*"|#[^\n]*""")
_CLOSERS = {"(": ")", "[": "]"}
# Never right, wherever they stand.
_FOREIGN = {
    r"""['"]""": "this quote is never closed. Put a word between two, as in 'foot'.",
    "[\u2018\u2019\u201c\u201d`]": "formulas take plain quotes. Write a word as 'foot'.",
    r"<>|=/=|\u2260": "write `!=` for 'is not equal to'.",
    r"===": "write `==` for 'is equal to'.",
    r"=<|\u2264": "write `<=` for 'at most'.",
    r"=>|\u2265": "write `>=` for 'at least'.",
    r"\^|\*\*": "there are no powers. Multiply, as in `a * a`, or use a table.",
    r"&+": "write `and` to join two tests.",
    r"\|+": "write `or` to join two tests.",
    r"(?<=[0-9])!(?!=)": "no die is rolled again by itself. Give it a name, as in `roll = d6`, "
    "and then write `if roll == 6: roll += d6`.",
    r"!(?!=)": "write `not` to turn a test round.",
    r"\?": "write a choice as `a if test else b`.",
    "\u00d7": "write `*` to multiply.",
    "\u00f7": "write `//` to divide and round down.",
    "[\u2212\u2013\u2014]": "this dash is not a minus sign. Type `-`.",
    r"[{}]": "there are no braces here. Indent the lines under an `if`, and put lists in [ ].",
}
# Looked for in a line that does not parse. The group is what to point at.
_HABITS = {
    r"^\s*(=)": "leave out the `=` that starts a spreadsheet's formula.",
    r"(?i)\b(if)\s*\([^:]*[,;][^:]*$": "write `a if test else b` in place of IF(test, a, b).",
    r"(?i)(?:^|[(,=]|\bif)\s*(and|or)\s*\(": "`and` and `or` go between tests, as in `a and b`.",
    r"\([^()]*(;)": "put commas between a function's values, and not semicolons.",
    r"\b([0-9]+\s*%)(?!\s*(?!(?:if|else|and|or)\b)[\w(])": (
        "there are no percentages. Write `x * 25 // 100` for 25% of x, "
        "or `chance(25)` for a chance."
    ),
    r"^\s*(else\s*if|elsif)\b": "write `elif`.",
    r"(?i)\b(then)\b": "leave out `then`. Write `if test: ...`, or `a if test else b`.",
    r"\b(is\s+not)\b": "write `!=` for 'is not equal to'.",
    r"\b(is)\b": "write `==` for 'is equal to'.",
    r"(?i)\b(mod)\s+[\w(]": "write `%` for the remainder.",
    r"(?:\.\w+|\))\s*\b([dD][0-9]+)\b": "for a count of dice that varies, write `d(count, sides)`.",
    r"[\w)]\s+([xX])\s+[\w(]": "write `*` to multiply.",
    r"^\s*(for|while)\b": "there are no loops. Try `sum(u.health for u in friends)`.",
    r"^\s*(def|class|import|from)\s+\w|\b(lambda)\b": "this is Python that formulas lack.",
    r"^\s*(return)\b": "leave out `return`. A script sets a name, as in `damage = 3`.",
    r"\b(IF|ELIF|ELSE|AND|OR|NOT|IN|If|Elif|Else|And|Or|Not)\b": "write this in small letters.",
    r"\b(?:el)?if\b[^:]*?[^=!<>:](=)(?!=)[^:]*:": "write `==` to compare. One `=` sets a name.",
    r"^\s*(?:if|elif|else)\b[^:]*?()\s*$": "a line that starts like this ends with a colon.",
    r"[\w)]\s*(?<!\bif )(?<!\bif)\b(if)\b(?!.*\b(?:else|for)\b)(?<!for)": (
        "this choice lacks its other half. Write `a if test else b`."
    ),
    r"([-+*/%<>,]|\band|\bor)\s*$": "something is missing after this. To go on in the next line, "
    "put the whole in brackets.",
}
_LONE_EQUALS = r"(?<![=!<>])=(?!=)"


class Source:
    def __init__(self, text: str) -> None:
        self.text = text.replace("\r\n", "\n").replace("\r", "\n")
        self._lines = self.text.split("\n")

    def spelling(self, node: ast.expr) -> str:
        """A node as it is written, or its start if it has several lines."""
        line, start, stop = self._span(node)
        return self._lines[line][start:stop]

    def in_full(self, node: ast.expr) -> str:
        """A node as it is written, on one line and without comments."""
        lines = self._lines[node.lineno - 2 : (node.end_lineno or 0) - 1]
        lines[-1] = lines[-1][: node.end_col_offset]
        text = "\n".join(lines)[node.col_offset :]
        bare = _QUOTED_OR_COMMENT.sub(lambda found: found[0] * (found[0][0] != "#"), text)
        return " ".join(bare.split())

    def stat_name(self, node: ast.Attribute) -> str:
        line, start, stop = self._span_of_stat(node)
        return self._lines[line][start:stop]

    def mistake(
        self, node: ast.expr | ast.stmt, problem: str, rule: Rule = "bad_formula"
    ) -> MistakeError:
        return self._error(*self._span(node), problem, rule)

    def mistake_in_stat(self, node: ast.Attribute, problem: str) -> MistakeError:
        return self._error(*self._span_of_stat(node), problem)

    def formula(self) -> ast.expr:
        code = self._code()
        if not code.strip():
            raise self._error(0, 0, 1, "this is empty. Write a formula, or leave the key out.")
        tree = self._parsed(f"(\n{self._masked(code)}\n)", code, is_script=False)
        assert isinstance(tree.body[0], ast.Expr)
        return tree.body[0].value

    def script(self) -> list[ast.stmt]:
        code = self._code()
        # Under an `if`, Python itself ignores the common indent.
        is_indented = re.match(r"(?:[ \t]*\n)*+[ \t]++[^\n]", code) is not None
        heading = "if 1:" if is_indented else ""
        body = self._parsed(f"{heading}\n{self._masked(code)}\n", code, is_script=True).body
        return [*body[0].body, *body[1:]] if heading and isinstance(body[0], ast.If) else body

    def _span(self, node: ast.expr | ast.stmt) -> tuple[int, int, int]:
        line = node.lineno - 2  # Python is given one line more, at the top
        if line < 0:  # the brackets round a whole formula
            line = next(at for at, text in enumerate(self._lines) if text.strip())
            return line, 0, len(self._lines[line])
        is_short = node.end_lineno == node.lineno and node.end_col_offset
        return line, node.col_offset, is_short or len(self._lines[line])

    def _span_of_stat(self, node: ast.Attribute) -> tuple[int, int, int]:
        stop = node.end_col_offset or 0
        return (node.end_lineno or 0) - 2, stop - len(node.attr), stop

    def _error(
        self, line: int, start: int, stop: int, problem: str, rule: Rule = "bad_formula"
    ) -> MistakeError:
        text = self._lines[line]
        return MistakeError(Mistake(problem, line + 1, start + 1, stop - start, text, rule))

    def _error_at(self, span: tuple[int, int], problem: str) -> MistakeError:
        start = span[0] - self.text.rfind("\n", 0, span[0]) - 1
        line = self.text.count("\n", 0, span[0])
        return self._error(line, start, start + span[1] - span[0], problem)

    def _code(self) -> str:
        """The text with its comments and quoted words blanked. A foreign sign is refused."""
        if len(self.text) > MOST_CHARACTERS:
            raise self._error(0, 0, 1, TOO_LONG)
        code = _QUOTED_OR_COMMENT.sub(
            lambda found: (" " if found[0][0] == "#" else "_") * len(found[0]), self.text
        )
        code = re.sub(r"[^\S\n\t]|[\u200b\ufeff]", " ", code)
        for pattern, problem in _FOREIGN.items():
            if found := re.search(pattern, code):
                raise self._error_at(found.span(), problem)
        if found := re.search(r"(?<![\w.])(?:[0-9]+\.[0-9]*|\.[0-9]+)(?![\w.])", code):
            is_chance = code[: found.start()].rstrip().endswith("chance(")
            raise self._error_at(found.span(), _decimal_problem(found[0], is_chance))
        self._check_brackets(code)
        return code

    def _check_brackets(self, code: str) -> None:
        opened: list[re.Match[str]] = []
        for found in re.finditer(r"[()\[\]]", code):
            if found[0] in _CLOSERS:
                opened.append(found)
                if len(opened) > MOST_DEPTH:
                    raise self._error_at(found.span(), TOO_DEEP)
            elif not opened:
                raise self._error_at(found.span(), "this bracket closes nothing. Remove it.")
            elif (wanted := _CLOSERS[opened.pop()[0]]) != found[0]:
                raise self._error_at(found.span(), f"the bracket to close here is `{wanted}`.")
        if opened:
            problem = f"this bracket is never closed. Add a `{_CLOSERS[opened[-1][0]]}`."
            raise self._error_at(opened[-1].span(), problem)

    def _masked(self, code: str) -> str:
        masked = list(code)
        for found in _QUOTED_OR_COMMENT.finditer(self.text):
            if found[0][0] != "#":
                masked[found.start()] = masked[found.end() - 1] = "'"
        for found in re.finditer(r"\S+", only_letters("".join(masked), " ")):
            if found[0] not in KEYWORDS or code[found.start() - 1 : found.start()] == ".":
                masked[slice(*found.span())] = "_" * len(found[0])
        if stray := re.search(r"[^a-z_'\s+\-*/%<>=!()\[\],.:;\\]", "".join(masked)):
            raise self._error_at(stray.span(), "this sign has no meaning in a formula. Remove it.")
        return "".join(masked)

    def _parsed(self, python: str, code: str, is_script: bool) -> ast.Module:
        try:
            return ast.parse(python)
        except (RecursionError, MemoryError):  # how the parser says that it is too deep
            raise self._error(0, 0, 1, TOO_LONG) from None
        except SyntaxError as error:
            raise self._explained(error, code.split("\n"), is_script) from None

    def _explained(self, error: SyntaxError, lines: list[str], is_script: bool) -> MistakeError:
        line = min(max(0, (error.lineno or 0) - 2), len(lines) - 1)
        while line and not lines[line].strip():
            line -= 1
        code = lines[line]
        start = len(code) - len(code.lstrip())
        if isinstance(error, IndentationError):
            problem = "this line is out of step. Indent the lines under an `if` alike, with spaces."
            if "expected an indented" in error.msg:
                problem = "an `if` or `else` needs a line under it that is indented further."
            return self._error(line, start, start + 1, TOO_DEEP if "many" in error.msg else problem)
        if not is_script and (found := re.search(r"^\s*(if)\b.*:", code)):
            problem = "this key takes one formula, and no script. Write `a if test else b`."
            return self._error(line, *found.span(1), problem)
        for pattern, problem in _HABITS.items():
            if found := re.search(pattern, code[:MOST_PARTS]):
                return self._error(line, *found.span(found.lastindex or 0), problem)
        equals = [*re.finditer(_LONE_EQUALS, code)][is_script:]
        if equals and not (is_script and ":" in code):
            problem = "write `==` to compare."
            problem += "" if is_script else " This key takes one formula, which sets no name."
            return self._error(line, *equals[0].span(), problem)
        if error.lineno == line + 2:
            start = min(max(start, (error.offset or 1) - 1), len(code))
        problem = "this cannot be read. Look for a missing sign, comma or colon about here."
        return self._error(line, start, start + 1, problem)


def _decimal_problem(written: str, is_chance: bool) -> str:
    top, bottom = Fraction(written[:12]).as_integer_ratio()
    if is_chance and top <= bottom and 100 * top % bottom == 0:
        return f"a chance is in whole percent. Write {100 * top // bottom}."
    if is_chance and bottom > 1:
        return "a chance is in whole percent. For a finer one, write a test such as `d1000 <= 125`."
    if bottom == 1:
        return f"numbers here are whole. Write {top}."
    way = f"x * {top} // {bottom}".replace(" * 1 ", " ")
    return f"numbers here are whole. For x times {written[:12]}, write `{way}`, which rounds down."
