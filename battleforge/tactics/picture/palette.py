"""A picture brings its own background, so it reads the same in light and dark themes."""

FRAME = "#202733"
INK = "#161b24"
LIGHT = "#f7f8fa"
MUTED = "#b4bfce"
GOLD = "#ffd84d"
