"""What `play` and `edit` do with a dungeon."""

from functools import partial

from battleforge.raid.dungeon import Dungeon
from battleforge.raid.editing import DungeonEdits
from battleforge.raid.match import Game
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.forms.groups import Forms
from battleforge.widgets.raid.forecast_picture import forecast_picture
from battleforge.widgets.raid.playtest import Playtest
from battleforge.widgets.raid.view import RaidView
from battleforge.widgets.single_player import plug_in
from battleforge.widgets.studio.editor_parts import EditorParts, parts_for
from battleforge.widgets.studio.pages import Pages, Tabs, model_pages
from battleforge.widgets.studio.picture_stage import PictureStage

HINT = "Change a price or the parties, and the balance follows. A win is one in the last raid."

plug_in(Dungeon, Game, Playtest, RaidView)


@parts_for.register
def _dungeon_parts(design: Dungeon) -> EditorParts:
    session = EditSession(design, DungeonEdits())
    made = model_pages(Forms(session), Dungeon, apart=("path", "economy", "party"))

    def tabs(*titles: str) -> partial[Tabs]:
        return partial(Tabs, session, {title: made[title] for title in titles})

    pages: Pages = {
        "Catalog": tabs("Monsters", "Traps", "Rooms", "Fittings"),
        **{title: made[title] for title in ("Party", "Economy", "Path")},
        "Dungeon": tabs("General", "Targets"),
    }
    stage = PictureStage(session, forecast_picture, HINT)
    return EditorParts(session, pages, stage, metrics=("raids_repelled", "gold"))
