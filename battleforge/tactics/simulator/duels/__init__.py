"""Duels under a designer's own combat, followed through every way that the dice can fall."""
