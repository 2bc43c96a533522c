"""A list written out for its player: as a page, and as plain text."""

from collections.abc import Iterator
from textwrap import indent

from battleforge.armies import sheets, wording
from battleforge.armies.model.catalog import ArmyCatalog, kit_of
from battleforge.armies.model.lists import ArmyList
from battleforge.armies.model.pieces import loadouts
from battleforge.armies.rules.costing import Costing
from battleforge.core.errors import Violation
from battleforge.core.supplied import supplies
from battleforge.core.text.markup import PlainText, WebPage
from battleforge.core.text.words import counted
from battleforge.tactics.text.effect_text import scripts_code


class Roster(WebPage):
    """A page to print. `text` is the same list in plain text, to paste into a chat."""

    text: PlainText


@supplies(ArmyList.roster)
def roster(army: ArmyList, catalog: ArmyCatalog | None = None) -> Roster:
    army, catalog = army._with_catalog(catalog)
    costs, problems, warnings = army.cost(catalog), army.validate(catalog), army.warnings(catalog)
    status = [catalog.edition, counted(army._models, "model")]
    status += [wording.verdict(problems, warnings).lower()]
    kit_rules = list(_kit_rules(army, catalog))
    page = sheets.macros().roster(army, catalog, costs, status, problems, warnings, kit_rules)
    written = Roster(str(page).strip() + "\n")
    lines = _lines(army, catalog, costs, ", ".join(status), problems, warnings)
    written.text = PlainText("\n".join(lines) + "\n")
    return written


def _kit_rules(army: ArmyList, catalog: ArmyCatalog) -> Iterator[tuple[str, str, str]]:
    tactics = catalog.tactics_catalog
    known = (unit for each in army.detachments for unit in each.units if unit.unit in catalog.units)
    pieces = [each.piece for unit in known for each in loadouts(unit, catalog)]
    carried = {each for piece in pieces for each in kit_of(piece["weapons"], piece["abilities"])}
    kit = [each for each in kit_of(tactics.weapons, tactics.abilities) if each in carried]
    for name, each in zip(wording.kit_names(kit, tactics), kit, strict=True):
        code = scripts_code(getattr(tactics, each[0])[each[1]])
        yield name, wording.kit_rule(*each, tactics), code


def _lines(
    army: ArmyList,
    catalog: ArmyCatalog,
    costs: Costing,
    status: str,
    problems: list[Violation],
    warnings: list[Violation],
) -> Iterator[str]:
    """Nothing is lined up in columns, since a chat's letters differ in width."""
    yield f"{army.name} ({costs.total:,} of {counted(army.points_limit, 'point')})"
    yield status
    yield from _notes(army.notes)
    for detachment, total, points in zip(
        army.detachments, costs.detachments, costs.units, strict=True
    ):
        name = f": {detachment.name}" if detachment.name else ""
        yield f"\n{wording.type_name(detachment, catalog)}{name} ({total:,})"
        yield from _notes(detachment.notes)
        for unit, cost in zip(detachment.units, points, strict=True):
            name = wording.unit_name(unit.unit, catalog) + wording.models_text(unit.models)
            options = wording.options_text(unit, catalog)
            yield f"- {name} ({cost:,}){options and ': '}{options}"
            yield from _notes(unit.notes, "  ")
    for noun, found in (("problem", problems), ("warning", warnings)):
        if found:
            yield f"\n{counted(len(found), noun)}:"
            yield from (f"- {each.message}" for each in found[: sheets.MOST_PROBLEMS_SHOWN])
            if len(found) > sheets.MOST_PROBLEMS_SHOWN:
                yield f"The first {sheets.MOST_PROBLEMS_SHOWN} are shown."


def _notes(notes: str | None, margin: str = "") -> list[str]:
    return [indent(notes.strip(), margin)] if notes else []
