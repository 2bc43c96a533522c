"""Plots and report sections for grid tactics."""

# Importing registers this game with the `by_game` functions.
from battleforge.reports.tactics import sections  # noqa: F401
