"""Studies of army lists and their prices."""
