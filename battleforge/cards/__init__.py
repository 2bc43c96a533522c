"""The card encounter: one hero with a deck fights one enemy."""

# These supply the methods of `Encounter` and `Fight`.
from battleforge.cards.bots import solver  # noqa: F401
from battleforge.cards.model import validation, warnings  # noqa: F401
from battleforge.cards.picture import fight, overview  # noqa: F401
from battleforge.cards.rules import matchup, play  # noqa: F401
