"""Plots and report pages for dungeon raids."""
