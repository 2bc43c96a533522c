"""The plans that `greedy` considers for a unit."""
