"""What `edit` does with an army list or an army catalog."""

from contextlib import suppress
from functools import partial

from battleforge.armies.catalog import ArmyCatalog
from battleforge.armies.editing import ArmyEdits
from battleforge.armies.lists import ArmyList
from battleforge.core.errors import BattleForgeError
from battleforge.files.loading import load
from battleforge.files.neighbours import lists_for
from battleforge.widgets.armies.builder import Builder
from battleforge.widgets.armies.pieces import html
from battleforge.widgets.armies.prices_page import PricesPage
from battleforge.widgets.editing import editor_for
from battleforge.widgets.forms.groups import Forms
from battleforge.widgets.parts import resource
from battleforge.widgets.session import Session
from battleforge.widgets.studio.pages import Pages, model_pages
from battleforge.widgets.studio.workbench import Workbench, workbench_for

MOST_LISTS_SHOWN = 30

editor_for.register(ArmyList, Builder)


@workbench_for.register
def _catalog_workbench(design: ArmyCatalog) -> Workbench:
    session = Session(design, ArmyEdits())
    made = model_pages(Forms(session), ArmyCatalog, apart=["constraints"])
    pages: Pages = {"Prices": partial(PricesPage, session)} | {
        title: made[title] for title in ("Units", "Detachment types", "Constraints", "General")
    }
    armies: list[tuple[str, ArmyList]] = []
    for path, name in list(lists_for(design, design.origin).items())[:MOST_LISTS_SHOWN]:
        with suppress(BattleForgeError):
            armies.append((name, load(path)))

    def totals() -> str:
        now = session.document
        rows = [
            (
                name,
                army,
                army.cost(session.loaded).total,
                army.cost(now).total,
                problems,
                army.warnings(now),
            )
            for name, army in armies
            for problems in [army.set_catalog_version(now.version).validate(now)]
        ]
        return str(html["list_totals"](rows))

    return Workbench(session, pages, aside=totals, css=resource("armies/armies.css"))
