"""The rules over arrays. Each module is the twin of the one of its name in `tactics.rules`."""
