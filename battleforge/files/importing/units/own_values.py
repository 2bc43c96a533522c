"""The cells of one column, as the values of own stats."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from battleforge.core.model.own_stats import Declared, OwnValue
from battleforge.core.text.cells import CellError, is_date, keyword, list_in, text_in
from battleforge.core.text.words import plain_letters, shown
from battleforge.files.importing.imported import id_of
from battleforge.files.importing.units.stats import NOTHING, Stat, is_date_text, is_range
from battleforge.sheets.own_cells import FLAG, NUMBER, WORD, type_of
from battleforge.tactics.model.limits import MAX_NUMBER

Values = dict[str, object]  # by what each adds to the stat's name
Sort = Literal["nothing", "flag", "number", "range", "dice", "words"]

NO_WORD = "none"
RANGE_ENDS, DICE_ENDS = ("_min", "_max"), ("_dice", "_sides", "_plus")

_FLAGS = dict.fromkeys(("yes", "true"), True) | dict.fromkeys(("no", "false"), False)
_MARKS = dict.fromkeys("yx1\u2713\u2714\u2611", True) | dict.fromkeys("n0\u2717\u2718\u2610", False)
_DICE = re.compile(r"(\d{0,3})\s*d(\d{1,4})\s*(?:([-+\u2212])\s*(\d{1,4}))?", re.IGNORECASE)
# A number or a range with its unit: 35%, 4+, 24", 30 ft, x2 or $5.
_MEASURE = re.compile(
    r"""(?P<before>[$£€x\u00d7]?)(?P<figure>[-+\u2212]?\d(?:.{0,40}\d)?)\s*"""
    r"""(?P<after>[%+"'\u201d\u2033\u00d7$£€]?|[^\W\d_]{1,7}\.?)"""
)
_FIGURE = re.compile(r"[-+\u2212]?[\d.,]+(e[-+]?\d+)?", re.IGNORECASE)
_LIST_HEADINGS = ("tags", "traits", "keywords", "special", "properties", "abilities")
_MOST_WORDS = 4  # in a cell that is no prose


class Reading(NamedTuple):
    """How a column is read. A range or dice make several stats."""

    type: str  # in words
    defaults: Declared  # by what each adds to the stat's name
    read: Callable[[object], Values]
    remark: str = ""


def _measured(cell: object) -> tuple[object, str]:
    """A cell without its unit, and that unit."""
    found = _MEASURE.fullmatch(cell.strip()) if isinstance(cell, str) else None
    if found and (_FIGURE.fullmatch(found["figure"]) or is_range(found["figure"])):
        return found["figure"], (found["before"] + found["after"]).casefold().rstrip(".")
    return cell, ""


def sort_of(cell: object) -> Sort:
    """A date counts as a number, whose reader explains it."""
    text = str(cell).strip().casefold()
    if text in NOTHING:
        return "nothing"
    if text in _FLAGS:
        return "flag"
    if not isinstance(cell, str | list | tuple) or is_date_text(text):
        return "number"
    if _DICE.fullmatch(text):
        return "dice"
    figure = str(_measured(cell)[0])
    return "range" if is_range(figure) else "number" if _FIGURE.fullmatch(figure) else "words"


class ColumnValues:
    def __init__(
        self, option: str, cells: Sequence[object], factor: Decimal | None, words: Collection[str]
    ) -> None:
        """`option` is its name in `--scale`, `cells` are filled, and `words` are the base's."""
        self._cells = [cell for cell in cells if sort_of(cell) != "nothing"]
        self._nothing = next((cell for cell in cells if sort_of(cell) == "nothing"), "")
        self._sorts = Counter(map(sort_of, self._cells))
        self._stat = Stat(option, factor, floor=-MAX_NUMBER)
        self._spellings = {keyword(plain_letters(word)): word for word in sorted(words)}
        with_units = [cell for cell in self._cells if sort_of(cell) in ("number", "range")]
        units = Counter(filter(None, (_measured(cell)[1] for cell in with_units)))
        self._unit = max(units, key=units.__getitem__, default="")
        self._sample = next((c for c in with_units if _measured(c)[1] == self._unit), "")

    @property
    def is_empty(self) -> bool:
        return not self._cells

    def scaling_advice(self) -> str:
        figures = [_measured(cell)[0] for cell in self._cells]
        are_shares = all(abs(each) <= 2 for each in self._stat.all_written(figures))
        factors = ("100",) if are_shares else ("10", "100", "0.1", "0.01", "0.001")
        return self._stat.scaling_advice(figures, [*map(Decimal, factors)])

    def declared(self, default: OwnValue, takes_bounds: bool) -> Reading:
        stat = type_of(default)
        if stat is NUMBER:
            return self._as_number(takes_bounds)
        if stat is FLAG:
            return Reading(stat.name, {"": False}, lambda cell: {"": _flag(cell)})
        if stat is WORD:
            return Reading("a word", {"": NO_WORD}, lambda cell: {"": self._word(cell)})
        return Reading("a list of words", {"": ()}, lambda cell: {"": self._words(cell)})

    def inferred(self, name: str) -> Reading:
        """What most of the cells are. Its `read` refuses the others."""
        sorts, texts = self._sorts, [str(cell).strip().casefold() for cell in self._cells]
        numbers = sorts["number"] + sorts["range"] + sorts["dice"]
        flags = sum(text in _FLAGS or text in _MARKS for text in texts)
        if (flags == len(texts) > numbers) or sorts["flag"] > max(numbers, sorts["words"]):
            return self.declared(False, takes_bounds=False)
        if numbers >= sorts["words"]:
            if sorts["dice"] or sorts["range"]:
                return self.as_dice() if sorts["dice"] else self.as_range()
            return self._as_number(takes_bounds=False)
        is_list = name.endswith(_LIST_HEADINGS) or any(len(_items(c)) > 1 for c in self._cells)
        reading = self.declared(() if is_list else "", takes_bounds=False)
        return reading._replace(read=lambda cell: reading.read(self._only_words(cell)))

    def as_range(self) -> Reading:
        def read(cell: object) -> Values:
            numbers = self._numbers(cell)
            return dict(zip(RANGE_ENDS, (numbers[0], numbers[-1]), strict=True))

        return Reading("the ends of a range", dict.fromkeys(RANGE_ENDS, 0), read, self._remark())

    def as_dice(self) -> Reading:
        def read(cell: object) -> Values:
            if not (dice := _DICE.fullmatch(str(cell).strip())):
                if sort_of(cell) not in ("number", "nothing") or _measured(cell)[1]:
                    raise CellError(f"{shown(cell)} is no roll. Write one such as 2d6+1, or 4.")
                return dict(zip(DICE_ENDS, (0, 0, self._numbers(cell)[0]), strict=True))
            count, sides, sign, plus = dice.groups()
            numbers = int(count or 1), int(sides), int(plus or 0) * (1 if sign == "+" else -1)
            return dict(zip(DICE_ENDS, numbers, strict=True))

        return Reading("dice", dict.fromkeys(DICE_ENDS, 0), read)

    def _as_number(self, takes_bounds: bool) -> Reading:
        def read(cell: object) -> Values:
            first, *more = self._numbers(cell)
            if more and not takes_bounds:
                raise CellError(
                    f"{shown(cell)} is a range, and this stat is one number. Write one."
                )
            return {"": [first, *more] if more else first}

        return Reading("a number", {"": 0}, read, self._remark())

    def _remark(self) -> str:
        said = [f"{str(self._sample).strip()} is {_measured(self._sample)[0]}"] * bool(self._unit)
        said += [f"{str(self._nothing).strip()} is 0"] * bool(self._nothing)
        return ", ".join(said + [f"times {self._stat.factor}"] * bool(self._stat.factor))

    def _numbers(self, cell: object) -> list[int]:
        if sort_of(cell) == "nothing":
            return [0]
        figure, unit = _measured(cell)
        is_bare = not unit and self._unit == "%" and any(self._stat.written(figure))
        if is_bare or unit not in ("", self._unit):
            raise CellError(
                f"{shown(cell)} is not written like {shown(self._sample)}, so it may be on another "
                "scale. Write them alike."
            )
        return self._stat.numbers(figure)

    def _only_words(self, cell: object) -> object:
        if sort_of(cell) not in ("words", "nothing") and not is_date(cell):
            other = next(each for each in self._cells if sort_of(each) == "words")
            raise CellError(
                f"{shown(cell)} is not a word like {shown(other)}. Make them all words, all "
                "numbers, or all yes or no."
            )
        if any(len(item.split()) > _MOST_WORDS for item in _items(cell)):
            raise CellError(f"{shown(cell)} is prose. To keep it as notes, head the column Notes.")
        return cell

    def _word(self, cell: object) -> str:
        first, *more = self._words(cell) or [self._spellings.get(NO_WORD, NO_WORD)]
        if more:
            raise CellError(f"{shown(cell)} is several words, and this stat is one. Keep one.")
        return first

    def _words(self, cell: object) -> list[str]:
        """As ids are spelt, so that a table's keys and formulas can name them."""
        items = map(plain_letters, _items(cell))
        words = (self._spellings.get(keyword(item)) or id_of(item) for item in items)
        return [*dict.fromkeys(filter(None, words))]


def _items(cell: object) -> list[str]:
    items: Iterable[str] = [str(cell)] if is_date(cell) else list_in(cell)
    return [item for item in items if item.casefold() not in NOTHING]


def _flag(cell: object) -> bool:
    text = text_in(cell).casefold()
    if (flag := False if text in NOTHING else (_FLAGS | _MARKS).get(text)) is None:
        raise CellError(f"{shown(cell)} is not yes or no. Write one of those.")
    return flag
