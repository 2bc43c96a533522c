"""An encounter or a fight as shapes."""
