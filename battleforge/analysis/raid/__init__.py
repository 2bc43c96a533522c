"""Analysis of dungeon raids."""
