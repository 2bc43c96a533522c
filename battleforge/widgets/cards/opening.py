"""What `play` and `edit` do with an encounter."""

from battleforge.cards.model.editing import EncounterEdits
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.rules.match import Fight
from battleforge.widgets.cards.playtest import Playtest
from battleforge.widgets.cards.view import CardView
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.forms.groups import Forms
from battleforge.widgets.single_player import plug_in
from battleforge.widgets.studio.editor_parts import EditorParts, parts_for
from battleforge.widgets.studio.pages import model_pages
from battleforge.widgets.studio.picture_stage import PictureStage

HINT = "Change a card, the deck or the enemy, and the balance follows. Playtest deals you a hand."
METRICS = "undecided", "rounds", "health_left"

plug_in(Encounter, Fight, Playtest, CardView)


@parts_for.register
def _encounter_parts(design: Encounter) -> EditorParts:
    session = EditSession(design, EncounterEdits())
    made = model_pages(Forms(session), Encounter)
    pages = {title: made[title] for title in ("Cards", "Heroes", "Enemies", "General", "Targets")}
    stage = PictureStage(session, lambda encounter, _: encounter._picture(), HINT)
    return EditorParts(session, pages, stage, metrics=METRICS)
