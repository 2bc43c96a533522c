"""Analysis of card encounters."""
