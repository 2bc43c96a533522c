"""Plots and report pages for card encounters."""

# Importing registers this game with the `by_game` functions.
from battleforge.reports.cards import encounter_pages, run_pages  # noqa: F401
