"""A design in the hands of weaker and stronger players."""
