"""The compiled twin of the rules, and the bots that run on it. `machine` is the way in."""
