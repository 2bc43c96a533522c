"""How the values of a designer's own rules go into a cell, and come out the same."""

import math
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from battleforge.core.text import cells
from battleforge.core.text.cells import CellError, quoted, within_quotes
from battleforge.core.text.words import shown

_NO_WORDS = "[]"  # an empty cell stands for the default, which may have some
_TRUTHS = dict.fromkeys(("yes", "Yes", "TRUE", "True"), True)
_TRUTHS |= dict.fromkeys(("no", "No", "FALSE", "False"), False)
_LONG_NUMBER = re.compile(r"-?[1-9][0-9]{15,29}")  # a workbook holds it as text
_SPAN = re.compile(r"(-?\d+)\s*(?:to|[-\u2013])\s*(-?\d+)")


def word_cell(word: str) -> str:
    is_plain = word and within_quotes(word) is None and cells.exact_text(word) == word
    return word if is_plain else quoted(word)


def word_in(cell: object) -> str:
    text = cells.text_in(cell)
    return text if (inner := within_quotes(text)) is None else inner


def _words_cell(words: Sequence[str]) -> str:
    text = cells.list_text(words)
    return f"[{quoted(text)}]" if text == _NO_WORDS else text or _NO_WORDS


def _words_in(cell: object) -> list[str]:
    return [] if cells.text_in(cell) == _NO_WORDS else cells.list_in(cell)


class StatType(NamedTuple):
    name: str
    kind: type  # of a cell
    blank: object
    read: Callable[[object], Any]
    write: Callable[[Any], object]


NUMBER = StatType("number", int, 0, cells.whole_in, int)
FLAG = StatType("yes or no", bool, False, cells.flag_in, bool)
WORD = StatType("word", str, "", word_in, word_cell)
WORDS = StatType("list of words", str, (), _words_in, _words_cell)
STAT_TYPES = {each.name: each for each in (NUMBER, FLAG, WORD, WORDS)}


def type_of(default: object) -> StatType:
    return {bool: FLAG, int: NUMBER, str: WORD}.get(type(default), WORDS)


def formula_cell(formula: object) -> object:
    """A script keeps its lines and their indents, with no quotes."""
    if isinstance(formula, float) and not math.isfinite(formula):
        return str(formula)
    if not isinstance(formula, str):
        return formula
    is_plain = formula.strip() and not cells.is_fragile(re.sub("[ \n\t]", ".", formula))
    return formula if is_plain and formula_in(formula) == formula else quoted(formula)


def formula_in(cell: object) -> object:
    """Any text will do, since a draft may hold a broken formula."""
    if isinstance(cell, int | float):
        return cell
    text = cells.text_in(cell)
    if (inner := within_quotes(text)) is not None:
        return inner
    if _LONG_NUMBER.fullmatch(text):
        return int(text)
    return _TRUTHS.get(text, cell if isinstance(cell, str) else text)


def figure_cell(figure: float) -> object:
    """As text, if it has more digits than a spreadsheet keeps."""
    return figure if float(f"{figure:.15g}") == figure else str(figure)


def figure_in(cell: object) -> float:
    text = cells.text_in(cell).replace(",", ".")
    with suppress(ValueError):
        if cells.is_percentage(text):
            return float(f"{float(text[:-1]) / 100:.15g}")
        return int(text) if text.lstrip("-").isdigit() else float(text)
    raise CellError(f"{shown(cell)} is not a number. Write one such as 7.5, or 35% for a chance.")


def span_cell(span: int | Sequence[int]) -> object:
    return span if isinstance(span, int) else " to ".join(map(str, span))


def span_in(cell: object) -> int | list[int]:
    ends = _SPAN.fullmatch(cells.text_in(cell))
    return [cells.whole_in(end) for end in ends.groups()] if ends else cells.whole_in(cell)


def stats_cell(stats: Mapping[str, object]) -> str:
    """As between the braces of a TOML table."""
    names = (name if re.fullmatch("[A-Za-z_]+", name) else quoted(name) for name in stats)
    pairs = zip(names, stats.values(), strict=True)
    return ", ".join(f"{name} = {quoted(value)}" for name, value in pairs) or "{}"


def stats_in(cell: object) -> object:
    pairs = re.sub(r",?\s*\n", ", ", cells.text_in(cell))
    table = pairs if pairs.startswith("{") else "{" + pairs + "}"
    try:
        return tomllib.loads(f"stats = {table}")["stats"]
    except (ValueError, RecursionError):
        example = 'health = 10, slowed = true, movement = "foot"'
        raise CellError(f"{shown(cell)} cannot be read. Write stats as in {example}.") from None
