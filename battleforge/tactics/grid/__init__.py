"""Geometry: neighbours, distance, paths and sight. It knows no unit."""
