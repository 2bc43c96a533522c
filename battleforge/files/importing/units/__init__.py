"""A designer's own unit tables, from spreadsheets."""
