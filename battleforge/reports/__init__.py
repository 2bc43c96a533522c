"""Plots and the HTML report: DataFrames in, figures out."""

from battleforge.reports.cards import sections as _cards  # noqa: F401 - plugs a game in
from battleforge.reports.page.reporting import report
from battleforge.reports.raid import sections as _raid  # noqa: F401
from battleforge.reports.tactics import sections as _tactics  # noqa: F401

__all__ = ["report"]
