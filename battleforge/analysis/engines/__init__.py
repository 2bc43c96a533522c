"""What a game provides so that it can be simulated."""
