"""Plots and the HTML report: DataFrames in, figures out."""

from battleforge.reports.reporting import report
from battleforge.reports.tactics import sections as _tactics  # noqa: F401 - plugs the game in

__all__ = ["report"]
