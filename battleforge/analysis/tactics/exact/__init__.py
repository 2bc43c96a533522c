"""Tables that follow from a catalog's numbers, with no simulation."""
