"""Simulation, studies and exact tables for grid tactics."""

# Importing registers this game with the `by_game` functions.
from battleforge.analysis.tactics import arena, counterparts, engines, parameters, wording  # noqa: F401
