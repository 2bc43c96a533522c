"""What `edit` does with a scenario or a catalog."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.core.model.fields import KeyPath, dotted
from battleforge.files.loading import load
from battleforge.formulas.vocabulary import Place, Vocabulary
from battleforge.tactics.editing.blank import blank_scenario
from battleforge.tactics.editing.entries import TacticsEdits
from battleforge.tactics.editing.starting_points import STARTING_POINTS, as_new
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.programs import COST, FIELD_PLACES, PREFER_PLACE
from battleforge.tactics.model.scenario import Scenario
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.forms.formula_row import FormulaRow
from battleforge.widgets.forms.groups import Forms
from battleforge.widgets.studio.editor_parts import RULES, EditorParts, Example, Start, parts_for
from battleforge.widgets.studio.pages import Pages, Tabs, model_pages
from battleforge.widgets.tactics.studio.bounds_row import BoundsRow
from battleforge.widgets.tactics.studio.checks_page import ChecksPage, Verdicts
from battleforge.widgets.tactics.studio.costs_panel import CostsPanel
from battleforge.widgets.tactics.studio.duel_panel import DuelPanel, has_duel
from battleforge.widgets.tactics.studio.goals_page import GoalsPage
from battleforge.widgets.tactics.studio.map_page import MapPage
from battleforge.widgets.tactics.studio.map_stage import MapStage
from battleforge.widgets.tactics.studio.mapmaker import Mapmaker
from battleforge.widgets.tactics.studio.round_panel import RoundPanel
from battleforge.widgets.tactics.studio.unit_page import UnitPage

RULE_TABLES = ("combat", "movement", "turn", "triggers", "stats", "tables")


def new_scenario() -> Scenario:
    return blank_scenario(load("standard"))


def _starts() -> dict[str, Start]:
    def scenario(name: str) -> Scenario:
        return as_new(load(name))

    own = {name: Start(text, partial(scenario, name)) for name, text in STARTING_POINTS.items()}
    return {"standard": Start("Plain ground: a hit deals attack less defense", new_scenario)} | own


def _offers(design: Scenario | Catalog, path: KeyPath) -> tuple[Place, Vocabulary] | None:
    """Also for a formula that is left out, and may be written."""
    programs, key = design._programs, dotted(path).removeprefix("catalog.")
    place = PREFER_PLACE if path[-1] == "prefer" else (FIELD_PLACES | programs.places).get(key)
    return (
        None if place is None else (place, programs.cost_words if key == COST else programs.words)
    )


class _CatalogParts:
    """The pages of a catalog's entries and of its own rules, and what goes beside them."""

    def __init__(self, forms: Forms, path: KeyPath = ()) -> None:
        self._session, self.verdicts = forms.session, Verdicts(forms.session)
        self._duel = cache(partial(DuelPanel, forms.session))  # built when first wanted
        self._costs = cache(partial(CostsPanel, forms.session))
        self._round = cache(partial(RoundPanel, forms.session))
        self.entries = pages = model_pages(forms, Catalog, path, apart=RULE_TABLES)
        rules = {key.capitalize(): pages.pop(key.capitalize()) for key in RULE_TABLES}
        rules["Checks"] = partial(ChecksPage, forms, self.verdicts, lambda: self._duel().setting())
        self.rules = {RULES: partial(Tabs, forms.session, rules)}

    def example(self, titles: Sequence[str]) -> Example | None:
        if titles[-1] == "Movement":
            return self._costs()
        if titles[-1] == "Turn":
            return self._round()
        return self._duel() if has_duel(self._session, titles) else None


def _forms(design: Scenario | Catalog) -> Forms:
    session: EditSession[Any] = EditSession(design, TacticsEdits())
    return Forms(session, {"bounds": BoundsRow, "formula": partial(FormulaRow, offers=_offers)})


@parts_for.register
def _catalog_parts(design: Catalog) -> EditorParts:
    forms = _forms(design)
    own = _CatalogParts(forms)
    pages: Pages = {**own.entries, **own.rules}
    return EditorParts(forms.session, pages, example=own.example, warnings=own.verdicts.warnings)


@parts_for.register
def _scenario_parts(design: Scenario) -> EditorParts:
    forms = _forms(design)
    maker = Mapmaker(forms.session)
    generated = model_pages(forms, Scenario)
    settings = {title: generated[title] for title in ("General", "Teams", "Targets")}
    own = _CatalogParts(forms, ("catalog",))
    pages: Pages = {
        "Map": partial(MapPage, maker, forms),
        "Units": partial(UnitPage, maker, forms),
        "Goals": partial(GoalsPage, maker, forms),
        "Scenario": partial(Tabs, forms.session, settings),
        "Catalog": partial(Tabs, forms.session, own.entries),
        **own.rules,
    }
    parts = EditorParts(forms.session, pages, MapStage(maker), DEFAULT_BOT)
    parts.example, parts.warnings, parts.starts = own.example, own.verdicts.warnings, _starts()
    maker.on_inspect = partial(parts.tabs.open, "Units")
    return parts
