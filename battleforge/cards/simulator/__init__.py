"""The compiled twin of the rules, and the bots that run on it. `runner` is the way in."""
