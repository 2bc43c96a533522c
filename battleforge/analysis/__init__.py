"""Designs in, DataFrames out."""

from battleforge.analysis.simulation import simulate
from battleforge.analysis.tactics import engines as _tactics  # noqa: F401 - plugs the game in

__all__ = ["simulate"]
