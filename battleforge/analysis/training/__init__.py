"""Learning how to play a design, in any game that has an `Arena`."""
