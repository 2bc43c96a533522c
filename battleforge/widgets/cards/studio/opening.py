"""What `edit` does with an encounter."""

from battleforge.cards.editing.forms import FormEdits
from battleforge.cards.model.encounter import Encounter
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.forms.groups import Forms
from battleforge.widgets.studio.editor_parts import EditorParts, parts_for
from battleforge.widgets.studio.pages import model_pages
from battleforge.widgets.studio.picture_stage import PictureStage

HINT = "Change a card, the deck or the enemy, and the balance follows. Playtest deals you a hand."
METRICS = "undecided", "rounds", "health_left"


@parts_for.register
def _encounter_parts(design: Encounter) -> EditorParts:
    session = EditSession(design, FormEdits())
    made = model_pages(Forms(session), Encounter)
    pages = {title: made[title] for title in ("Cards", "Heroes", "Enemies", "General", "Targets")}
    stage = PictureStage(session, lambda encounter, _: encounter._picture(), HINT)
    return EditorParts(session, pages, stage, metrics=METRICS)
