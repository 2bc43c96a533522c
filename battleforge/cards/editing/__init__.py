"""The studio's edits to an encounter or a run."""
