"""Saved matches beside the bots: which of them count, and what they show."""
