"""Designs in, DataFrames out."""

from battleforge.analysis.running.simulation import simulate

__all__ = ["simulate"]
