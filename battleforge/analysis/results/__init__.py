"""Played matches as tables, and those tables in words."""
