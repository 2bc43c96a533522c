"""The bots that imagine whole turns before they play one: `search` and `expert`."""
