"""The bots that build a dungeon."""
