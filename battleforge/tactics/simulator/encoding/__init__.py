"""A match as arrays, and the tables that are worked out once for each design."""
