"""Object layers, as units, zones and goals."""
