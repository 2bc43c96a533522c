"""Making catalogs and scenarios from the files of other programs."""
