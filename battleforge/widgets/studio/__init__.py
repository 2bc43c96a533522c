"""The editor that every game shares."""
