"""Plots and report pages for card encounters."""
