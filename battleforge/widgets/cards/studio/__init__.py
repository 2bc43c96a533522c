"""The studio's pages and controls for an encounter or a run."""
