"""Simulation and exact tables for grid tactics."""
