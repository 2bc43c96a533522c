"""Plots and the HTML report: DataFrames in, figures out."""

# Importing these registers each game's pages.
import battleforge.reports.cards.encounter_pages
import battleforge.reports.cards.run_pages
import battleforge.reports.raid.sections
import battleforge.reports.tactics.sections  # noqa: F401
from battleforge.reports.page.reporting import report

__all__ = ["report"]
