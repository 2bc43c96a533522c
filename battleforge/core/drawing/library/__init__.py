"""The named pictures of terrain and units, and the words that choose them."""
