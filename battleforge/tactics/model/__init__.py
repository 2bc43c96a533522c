"""What a designer writes: the catalog and the scenario, and their tweaks."""
