"""What `play` does with an encounter or a run."""

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.run import CardRun
from battleforge.cards.rules.match import Fight
from battleforge.cards.rules.run_match import RunMatch
from battleforge.widgets.cards.playtest import Playtest
from battleforge.widgets.cards.view import CardView
from battleforge.widgets.single_player import plug_in

plug_in(Encounter, Fight, Playtest, CardView)
plug_in(CardRun, RunMatch, Playtest, CardView)
