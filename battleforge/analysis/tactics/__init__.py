"""Simulation, studies and exact tables for grid tactics."""
