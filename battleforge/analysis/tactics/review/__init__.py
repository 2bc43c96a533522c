"""Judging the turns of a match that has been played, by letting bots finish it many times."""
