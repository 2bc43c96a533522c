"""What `edit` does with an encounter or a run."""

from collections.abc import Callable
from functools import partial
from typing import Any

from battleforge.cards.editing.forms import FormEdits
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.entries import Combat
from battleforge.cards.model.run import CardRun, Floor
from battleforge.core.model.fields import Field, Hint, KeyPath, fields_of
from battleforge.widgets.cards.studio import controls
from battleforge.widgets.cards.studio.preview import Preview
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.forms.entries import Entries
from battleforge.widgets.forms.formula_row import FormulaRow, InlineFormulaRow
from battleforge.widgets.forms.groups import Form, Forms
from battleforge.widgets.forms.rows import Control
from battleforge.widgets.parts import resource
from battleforge.widgets.studio.editor_parts import EditorParts, parts_for
from battleforge.widgets.studio.pages import FormPage, Page, Pages, Tabs, model_pages

HINT = "Change anything, and the balance follows. A cost, value or weight may be a formula."
FIGHT_METRICS = "undecided", "rounds", "health_left"
RUN_METRICS = "undecided", "floor", "health_left"

_FLOOR_KIND = Field("kind", str, Hint(help="What happens there", control="floor"), True, False)
_RULE_PAGES = {
    "Hand and caps": "Rules",
    **{t: t for t in ("Combat", "Triggers", "Stats", "Tables")},
}


class CardForms(Forms):
    builds_late = True  # an effect has a dozen keys, and takes a few

    def __init__(self, design: Encounter | CardRun) -> None:
        edits = FormEdits[Any]()
        self._lists: dict[str, Entries] = {}
        self._tall = partial(FormulaRow, offers=edits.offers)
        super().__init__(
            EditSession(design, edits),
            {
                "formula": partial(InlineFormulaRow, offers=edits.offers),
                "range": controls.RangeRow,
                "ids": controls.IdListRow,
                "floor": controls.FloorKindRow,
                "counts": lambda _, field: controls.Counts(self, field),
                "pools": _pools,
            },
        )

    def form(self, model: Any, wanted: Callable[[Field], bool] = lambda field: True) -> Control:
        if model is not Floor:
            return super().form(model, wanted)
        fields = [field for field in fields_of(Floor) if not field.hint.is_hidden]
        return Form(self, [_FLOOR_KIND, *fields], has_own_stats=False)

    def control(self, field: Field) -> Control:
        if field in fields_of(Combat) and field.hint.control == "formula":
            return self._tall(self.session, field)
        if isinstance(made := super().control(field), Entries):
            self._lists[field.name] = made
        return made

    def open_entry(self, table: str) -> str | None:
        return self._lists[table].key

    def part_of(self, model: Any, path: KeyPath, *names: str) -> Callable[[], Page]:
        return partial(FormPage, partial(self.form, model, lambda f: f.name in names), path)


def _pools(session: EditSession[Any], field: Field) -> Control:
    groups = controls.Groups(session, field)
    return Entries(session, field, lambda _: groups)


def _encounter_pages(forms: CardForms, path: KeyPath) -> tuple[Pages, Pages]:
    """Those that a run shows too, and all that the model gives."""
    made = model_pages(forms, Encounter, path, apart=("rules", "combat", "stats"))

    rules = partial(Tabs, forms.session, {title: made[key] for title, key in _RULE_PAGES.items()})
    entries = {title: made[title] for title in ("Cards", "Heroes", "Enemies", "Relics")}
    return {**entries, "Game rules": rules}, made


def _parts(forms: CardForms, pages: Pages, metrics: tuple[str, ...]) -> EditorParts:
    preview, css = Preview(forms.session, forms.open_entry), resource("cards/studio/cards.css")
    return EditorParts(
        forms.session, pages, metrics=metrics, css=css, hint=HINT, example=lambda _: preview
    )


@parts_for.register
def _encounter_parts(design: Encounter) -> EditorParts:
    forms = CardForms(design)
    pages, made = _encounter_pages(forms, ())
    fight = partial(Tabs, forms.session, {title: made[title] for title in ("General", "Targets")})
    return _parts(forms, {**pages, "Fight": fight}, FIGHT_METRICS)


@parts_for.register
def _run_parts(design: CardRun) -> EditorParts:
    forms = CardForms(design)
    own = model_pages(forms, CardRun, apart=("floors",))
    pages, made = _encounter_pages(forms, ("encounter",))
    run = {
        "Floors": own["Floors"],
        "Pools": own["Pools"],
        "Rewards": forms.part_of(CardRun, (), "relics", "rewards"),
        "Targets": own["Targets"],
        "General": forms.part_of(CardRun, (), "id", "name", "notes"),
        "Encounter": made["General"],
    }
    return _parts(forms, {"Run": partial(Tabs, forms.session, run), **pages}, RUN_METRICS)
