"""Plots and report pages for dungeon raids."""

# Importing registers this game with the `by_game` functions.
from battleforge.reports.raid import sections  # noqa: F401
