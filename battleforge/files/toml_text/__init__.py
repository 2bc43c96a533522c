"""Writing TOML on top of a hand-written text, so that its comments and order stay."""
