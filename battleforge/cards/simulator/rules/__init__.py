"""The rules over arrays. Property tests hold them equal to `cards.rules`."""
