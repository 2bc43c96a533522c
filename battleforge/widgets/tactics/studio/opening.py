"""What `edit` does with a scenario or a catalog."""

from functools import partial
from typing import Any

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.files.loading import load
from battleforge.tactics.editing.blank import blank_scenario
from battleforge.tactics.editing.entries import TacticsEdits
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Scenario
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.forms.groups import Forms
from battleforge.widgets.studio.editor_parts import EditorParts, parts_for
from battleforge.widgets.studio.pages import Pages, Tabs, model_pages
from battleforge.widgets.tactics.studio.bounds_row import BoundsRow
from battleforge.widgets.tactics.studio.map_page import MapPage
from battleforge.widgets.tactics.studio.map_stage import MapStage
from battleforge.widgets.tactics.studio.mapmaker import Mapmaker
from battleforge.widgets.tactics.studio.unit_page import UnitPage


def new_scenario() -> Scenario:
    return blank_scenario(load("standard"))


def _forms(design: Scenario | Catalog) -> Forms:
    session: EditSession[Any] = EditSession(design, TacticsEdits())
    return Forms(session, {"bounds": BoundsRow})


@parts_for.register
def _catalog_parts(design: Catalog) -> EditorParts:
    forms = _forms(design)
    return EditorParts(forms.session, model_pages(forms, Catalog))


@parts_for.register
def _scenario_parts(design: Scenario) -> EditorParts:
    forms = _forms(design)
    maker = Mapmaker(forms.session)
    generated = model_pages(forms, Scenario)
    settings = {title: generated[title] for title in ("General", "Teams", "Targets")}
    pages: Pages = {
        "Map": partial(MapPage, maker),
        "Units": partial(UnitPage, maker, forms),
        "Scenario": partial(Tabs, forms.session, settings),
        "Catalog": generated["Catalog"],
    }
    parts = EditorParts(forms.session, pages, MapStage(maker), DEFAULT_BOT)
    maker.on_inspect = partial(parts.tabs.open, "Units")
    return parts
