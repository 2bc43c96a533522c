"""Changed copies of a scenario or a catalog."""
