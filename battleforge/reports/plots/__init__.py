"""The plots that suit any game, and their style."""
