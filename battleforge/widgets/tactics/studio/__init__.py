"""The studio's pages for scenarios and catalogs."""
