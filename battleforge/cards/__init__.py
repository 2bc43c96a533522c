"""The card encounter: one hero with a deck fights one enemy."""
