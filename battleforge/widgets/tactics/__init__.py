"""The board for grid tactics, and the studio for scenarios and catalogs."""
