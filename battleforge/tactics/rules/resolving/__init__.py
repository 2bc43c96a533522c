"""What an attack, an ability or a trigger does to the units, die by die."""
