"""What `edit` does with an army list or an army catalog."""

from contextlib import suppress
from functools import partial

from battleforge.armies.editing import ArmyEdits
from battleforge.armies.model.catalog import ArmyCatalog
from battleforge.armies.model.lists import ArmyList
from battleforge.core.errors import BattleForgeError
from battleforge.files.editing.new_names import NewNames
from battleforge.files.editing.save_target import save_path
from battleforge.files.editing.sharing import is_priced_by
from battleforge.files.loading import load
from battleforge.files.neighbours import lists_for
from battleforge.widgets.armies.builder import Builder
from battleforge.widgets.armies.pieces import html
from battleforge.widgets.armies.prices_page import PricesPage
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.editing import editor_for
from battleforge.widgets.forms.groups import Forms
from battleforge.widgets.parts import resource
from battleforge.widgets.studio.editor_parts import EditorParts, parts_for
from battleforge.widgets.studio.pages import Pages, model_pages

MOST_LISTS_SHOWN = 30

editor_for.register(ArmyList, Builder)


@parts_for.register
def _catalog_parts(design: ArmyCatalog) -> EditorParts:
    session = EditSession(design, ArmyEdits())
    made = model_pages(Forms(session), ArmyCatalog, apart=["constraints"])
    pages: Pages = {"Prices": partial(PricesPage, session)} | {
        title: made[title] for title in ("Units", "Detachment types", "Constraints", "General")
    }
    armies: list[tuple[str, ArmyList]] = []
    for path, name in list(lists_for(design, design.origin).items())[:MOST_LISTS_SHOWN]:
        with suppress(BattleForgeError):
            armies.append((name, load(path)))

    first_loaded = session.loaded

    def totals() -> str:
        loaded, now, rows = session.loaded, session.document, []
        saved_names, new_names = NewNames(first_loaded, loaded), NewNames(first_loaded, now)
        for name, army in armies:
            was = army
            if save_path(army) and is_priced_by(army, loaded.origin):  # so Save carries renames in
                was, army = saved_names.applied(army), new_names.applied(army)
            problems = army.set_catalog_version(now.version).validate(now)
            costs = was.cost(loaded).total, army.cost(now).total
            rows.append((name, army, *costs, problems, army.warnings(now)))
        return str(html["list_totals"](rows))

    return EditorParts(session, pages, aside=totals, css=resource("armies/armies.css"))
