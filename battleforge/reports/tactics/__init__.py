"""Plots and report sections for grid tactics."""
