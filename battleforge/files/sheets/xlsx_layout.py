"""A worksheet's merged ranges and hidden lines, which openpyxl's streaming reader passes over."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import product
from typing import NamedTuple

from defusedxml.ElementTree import iterparse

from battleforge.core.text.cells import is_blank

YES = ("1", "true")  # as the format spells it


class Layout(NamedTuple):
    """Rows and columns count from 0."""

    merged: list[tuple[range, range]]  # the rows and the columns of each
    hidden_rows: list[int]
    hidden_columns: list[range]

    @classmethod
    def of(cls, worksheet: bytes) -> "Layout":
        from openpyxl.utils import range_boundaries

        layout, row = cls([], [], []), 0
        for _, element in iterparse(BytesIO(worksheet)):
            tag, keys = element.tag.rpartition("}")[2], element.attrib
            if tag == "row":
                row = int(float(keys.get("r", row + 1)))
                layout.hidden_rows.extend([row - 1] * (keys.get("hidden") in YES))
            elif tag == "col" and keys.get("hidden") in YES:
                layout.hidden_columns.append(range(int(keys["min"]) - 1, int(keys["max"])))
            elif tag == "mergeCell":
                left, top, right, bottom = range_boundaries(keys["ref"])
                if left and top and right and bottom:
                    layout.merged.append((range(top - 1, bottom), range(left - 1, right)))
            element.clear()
        return layout

    def merged_cells(self, rows: Sequence[Sequence[object]]) -> Iterator[tuple[int, int, object]]:
        """The row, column and value of each cell that a merged range covers.

        A range reaches only the rows and columns that hold something else, so a title across
        the table stays one cell, and a table of double rows gains none.
        """
        filled = {
            (y, x): cell
            for y, row in enumerate(rows)
            for x, cell in enumerate(row)
            if not is_blank(cell)
        }
        in_row = Counter(y for y, _ in filled)
        used_rows, used_columns = sorted(in_row), sorted({x for _, x in filled})
        for down, across in self.merged:
            value = filled.get((down.start, across.start))
            is_title = value is not None and in_row[down.start] == 1 and len(across) > 1
            if not is_title:
                for y, x in product(_within(used_rows, down), _within(used_columns, across)):
                    yield y, x, value


def _within(ordered: Sequence[int], span: range) -> Sequence[int]:
    return ordered[bisect_left(ordered, span.start) : bisect_left(ordered, span.stop)]
