"""The board for grid tactics."""
