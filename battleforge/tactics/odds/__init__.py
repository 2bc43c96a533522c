"""What an action may do, worked out without the dice of the match."""
