"""What stops a design from being played, and what only deserves a warning."""
