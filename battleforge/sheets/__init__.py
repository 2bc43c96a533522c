"""A document as flat tables, and back: what the games share. It knows no game and reads no file."""
