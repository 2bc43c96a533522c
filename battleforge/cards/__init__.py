"""The deck-builder: one hero with a deck, in a single fight or through a run of floors."""

# These supply the methods of `Encounter`, `CardRun` and their matches.
from battleforge.cards.exact import solver  # noqa: F401
from battleforge.cards.model import programs, run_checks, validation, warnings  # noqa: F401
from battleforge.cards.picture import fight, overview, run  # noqa: F401
from battleforge.cards.rules import play, rulebook, run_play  # noqa: F401
from battleforge.cards.sheets import frames  # noqa: F401
