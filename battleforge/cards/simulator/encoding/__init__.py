"""A design and a fight as arrays."""
