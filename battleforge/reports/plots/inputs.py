"""Checking and reading the table that a plot is given."""

from collections.abc import Callable, Sequence
from functools import wraps
from inspect import signature
from typing import ParamSpec

import pandas as pd
from matplotlib.axes import Axes

from battleforge.core.drawing.fonts import find_fonts
from battleforge.core.errors import UsageError
from battleforge.core.model.targets import SURVIVAL
from battleforge.core.text.words import listed, printable, shortened, suggestion

P = ParamSpec("P")


def plot_of(source: str, *columns: str) -> Callable[[Callable[P, Axes]], Callable[P, Axes]]:
    """For every plot. It checks the table, and finds fonts for a designer's names in any script."""

    def decorate(plot: Callable[P, Axes]) -> Callable[P, Axes]:
        @wraps(plot)
        def checked(*arguments: P.args, **options: P.kwargs) -> Axes:
            table, *_ = signature(plot).bind(*arguments, **options).args
            require_columns(table, columns, source)
            ax = plot(*arguments, **options)
            find_fonts(ax.figure)
            return ax

        return checked

    return decorate


def literal(text: object, length: int = 40) -> str:
    """A designer's text, which matplotlib would otherwise read as mathematics between $ signs."""
    return shortened(printable(str(text)), length).replace("$", r"\$")


def require_columns(table: object, columns: Sequence[str], source: str) -> None:
    present = {*table.columns, *table.index.names} if isinstance(table, pd.DataFrame) else set()
    if not {*columns} <= present:
        raise UsageError(f"This plot takes the table from {source}. It needs {listed(columns)}.")


def rows_where(table: pd.DataFrame, column: str, value: object | None) -> pd.DataFrame:
    """The rows with one value in a column; by default, the first value there."""
    choices = list(table[column].unique())
    if value is not None and value not in choices:
        raise UsageError(
            f"There is no {column} {value!r} in the table. {suggestion(value, choices)}"
        )
    return table[table[column] == (choices[0] if value is None else value)] if choices else table


def metric_columns(table: pd.DataFrame) -> list[str]:
    return [name for name in table.columns if f"{name}_low" in table]


def table_with(table: pd.DataFrame, metric: str | None) -> pd.DataFrame:
    """A study keeps every unit's survival beside its own table."""
    beside = getattr(table, "survival", None)
    is_survival = str(metric).startswith(f"{SURVIVAL}.")
    return (
        beside if is_survival and isinstance(beside, pd.DataFrame) and not beside.empty else table
    )


def chosen_metric(table: pd.DataFrame, metric: str | None) -> str:
    """Of a table with a column for each; by default, the player's win share or the first."""
    metrics = metric_columns(table)
    if metric and metric not in metrics:
        raise UsageError(
            f"There is no metric {metric!r} in the table. {suggestion(metric, metrics)}"
        )
    wins = f"win_share.{table.attrs.get('player')}"
    # One design's rows, cut from a table of several, have empty columns for the others' teams.
    first = next((each for each in metrics if table[each].notna().any()), metrics[0])
    return metric or (wins if wins in metrics else first)
