"""Plots of army lists and their prices."""
