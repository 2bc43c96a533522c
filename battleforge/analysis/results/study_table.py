"""A study's table: an ordinary DataFrame that shows itself in words and names its bots."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any, ClassVar, NamedTuple, Self

import pandas as pd

from battleforge.analysis.results.summary_text import INTERVALS, change_text, estimate_text
from battleforge.analysis.statistics.intervals import Estimate

MOST_ROWS_SHOWN = 60
LONGEST_UNBROKEN = 36  # letters in a cell


class Figure(NamedTuple):
    """How to show a column of estimates."""

    metric: str | None = None  # by default, the row's own
    is_change: bool = False


def interval_columns(name: str) -> tuple[str, str, str]:
    return ("value", "low", "high") if name == "value" else (name, f"{name}_low", f"{name}_high")


def cells(name: str, found: Estimate) -> dict[str, float]:
    return dict(zip(interval_columns(name), found, strict=True))


def estimate_in(row: Any, name: str) -> Estimate:
    return Estimate(*(float(row[column]) for column in interval_columns(name)))


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """As text, with each interval folded into its value's cell and empty columns left out."""
    shown = pd.DataFrame(table).astype(object)
    has_metrics = "metric" in table.index.names
    metrics = table.index.get_level_values("metric") if has_metrics else [""] * len(table)
    for name, figure in table.attrs.get("figures", {}).items():
        columns = [each for each in interval_columns(name) if each in table]
        # The designer may have dropped a column, or turned it into text.
        if name not in columns or not all(
            map(pd.api.types.is_numeric_dtype, table.dtypes[columns])
        ):
            continue
        text = change_text if figure.is_change else estimate_text
        shown[name] = [
            "" if pd.isna(row[0]) else text(figure.metric or metric, *Estimate(*row))
            for metric, row in zip(metrics, table[columns].to_numpy(float), strict=True)
        ]
        shown = shown.drop(columns=columns[1:])
    shown = shown.map(lambda cell: "" if cell is None else cell)
    return shown.loc[:, (shown != "").any() | shown.empty]


def _unbroken(cell: object) -> object:
    """A notebook would wrap a figure in the middle of its interval."""
    is_short = isinstance(cell, str) and len(cell) <= LONGEST_UNBROKEN
    return str(cell).replace(" ", "\N{NO-BREAK SPACE}") if is_short else cell


class TextDisplay:
    """Shows paragraphs and tables of text, in a notebook or a terminal."""

    def _shown(self) -> list[str | pd.DataFrame]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(
            part if isinstance(part, str) else part.to_string(max_rows=MOST_ROWS_SHOWN)
            for part in self._shown()
        )

    def _repr_html_(self) -> str:
        parts = (
            f"<p>{escape(part)}</p>"
            if isinstance(part, str)
            else part.map(_unbroken).to_html(border=0, max_rows=MOST_ROWS_SHOWN)
            for part in self._shown()
        )
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


class StudyTable(TextDisplay, pd.DataFrame):
    """Anything made from it, such as a selection of its rows, is a plain DataFrame."""

    _metadata: ClassVar[list[str]] = []  # pandas lets a subclass have only these attributes

    @classmethod
    def of(
        cls,
        rows: Iterable[Mapping[str, Any]] | pd.DataFrame,
        caption: str,
        figures: Mapping[str, Figure],
        index: Sequence[str] = (),
        notes: Sequence[str] = (),
        **more: Any,
    ) -> Self:
        """`more` is for the table's plot."""
        plain = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(list(rows))
        table = cls(plain.set_index(list(index)) if index else plain)
        table.attrs = {
            "caption": caption,
            "figures": dict(figures),
            "notes": [*filter(None, notes)],
        }
        table.attrs.update(more.items())
        return table

    def _shown(self) -> list[str | pd.DataFrame]:
        caption = f"{self.attrs.get('caption', '')} {INTERVALS}".strip()
        return [caption, readable(self), *self.attrs.get("notes", ())]
