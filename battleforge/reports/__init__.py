"""Plots and the HTML report: DataFrames in, figures out."""

from battleforge.reports.page.reporting import report

__all__ = ["report"]
