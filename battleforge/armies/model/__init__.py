"""What a designer or a player writes: the army catalog and the army list."""
