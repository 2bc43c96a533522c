"""What a designer writes: the encounter, its checks and its edits."""
