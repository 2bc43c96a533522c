"""An encounter as flat tables, and back."""
