"""The studies that suit any game."""
