"""`greedy` and `search`. They ask the rules what would happen, and judge what it is worth."""
