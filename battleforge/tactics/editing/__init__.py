"""The studio's edits to scenarios and catalogs, as plain functions from one to the next."""
