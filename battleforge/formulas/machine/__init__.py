"""Programs as bytecode, and the one compiled interpreter that runs it for any game."""
