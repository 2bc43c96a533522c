"""What `play` does with an encounter."""

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.rules.match import Fight
from battleforge.widgets.cards.playtest import Playtest
from battleforge.widgets.cards.view import CardView
from battleforge.widgets.single_player import plug_in

plug_in(Encounter, Fight, Playtest, CardView)
