"""What `greedy` takes units, tiles and effects to be worth."""
