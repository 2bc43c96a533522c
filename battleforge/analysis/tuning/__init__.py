"""`tune`: the search for a change that meets the targets, and the check of what it finds."""
