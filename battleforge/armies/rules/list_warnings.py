"""What a valid list's player should still know: that it cannot fight, or pays for nothing."""

from collections import Counter

from battleforge.armies.model.catalog import ArmyCatalog, Unit, name_of
from battleforge.armies.model.lists import ArmyList, ListSource
from battleforge.armies.model.pieces import Loadout, allowed_range, loadouts
from battleforge.armies.model.selections import Selection
from battleforge.armies.wording import kit_names, unit_name, unit_place
from battleforge.core.errors import Violation, violation
from battleforge.core.model.checks import Violations
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted, listed


@supplies(ArmyList.warnings)
def list_warnings(army: ArmyList, catalog: ArmyCatalog | None = None) -> list[Violation]:
    return list(_warnings(*army._with_catalog(catalog)))


def _warnings(army: ArmyList, catalog: ArmyCatalog) -> Violations:
    source = army._source
    if isinstance(source, ListSource) and source.ambiguity and catalog == source.catalog:
        yield source.ambiguity
    yield from team_size(army, catalog)
    has_combat = catalog.tactics_catalog.combat is not None
    for number, detachment in enumerate(army.detachments, 1):
        for position, selection in enumerate(detachment.units, 1):
            if selection.unit in catalog.units and (selection.options or has_combat):
                place = unit_place(number, position, detachment, catalog)
                name = f"{unit_name(selection.unit, catalog)} ({place})"
                found = loadouts(selection, catalog)
                at = {"detachment": number, "unit": position, "unit_id": selection.unit}
                yield from _stats(name, found, catalog, at)
                if has_combat:
                    yield from _unarmed(name, catalog.units[selection.unit], found, at)
                yield from _wasted(name, selection, found, catalog, at)


def team_size(army: ArmyList, catalog: ArmyCatalog, **values: object) -> Violations:
    tactics, models = catalog.tactics_catalog, army._models
    least, most = tactics.rules.team_size
    if not least <= models <= most:
        change = f"Add {least - models:,}" if models < least else f"Remove {models - most:,}"
        message = (
            f"{army.name} has {counted(models, 'model')}, but a team takes {least} to {most}, so "
            f"it cannot fight. {change}, or change rules.team_size in the catalog {tactics.id}."
        )
        yield violation("team_size", message, **values, count=models, min=least, max=most)


def _stats(
    name: str, found: list[Loadout], catalog: ArmyCatalog, at: dict[str, object]
) -> Violations:
    key, tactics = found[0].piece["archetype"], catalog.tactics_catalog
    for stat in tactics.number_stats:
        for value in sorted({each.piece[stat] for each in found if stat in each.piece}):
            lowest, highest = allowed_range(key, stat, tactics)
            if not lowest <= value <= highest:
                message = (
                    f"{name} has options that take {stat} to {value}, but the {key} archetype "
                    f"allows {lowest} to {highest}, so the list cannot fight. Drop one."
                )
                yield violation("stat_bounds", message, **at, stat=stat, value=value)


def _unarmed(name: str, unit: Unit, found: list[Loadout], at: dict[str, object]) -> Violations:
    models = sum(each.models for each in found if not each.piece["weapons"])
    sellers = [name_of(key, option) for key, option in unit.options.items() if option.weapons]
    if models and sellers and unit.named_weapons is None:
        message = (
            f"{name} has {counted(models, 'model')} with no weapon. Take {listed(sellers, 'or')}."
        )
        yield violation("unarmed", message, **at, count=models)


def _wasted(
    name: str,
    selection: Selection,
    found: list[Loadout],
    catalog: ArmyCatalog,
    at: dict[str, object],
) -> Violations:
    """Options of kit alone, which are taken for models that have that kit anyway."""
    unit, helped = catalog.units[selection.unit], Counter[str]()

    def precedence(key: str) -> tuple[int, ...]:
        """Of two with the same kit, the first is the one that a player would keep."""
        option = unit.options[key]
        reach = option.equipped(selection.models)
        return option.is_kit_alone, -len(option.kit), -reach, option.points

    for loadout in found:
        held = set(unit.kit_in(catalog.tactics_catalog))
        for key in sorted((k for k in loadout.options if unit.options[k].kit), key=precedence):
            helped[key] += loadout.models * (not held.issuperset(unit.options[key].kit))
            held.update(unit.options[key].kit)
    for key, models in helped.items():
        option = unit.options[key]
        needed = -(-models // option.equipped(selection.models))
        spare = selection.options[key] - needed
        points = spare * option.points * option.times_paid(selection.models)
        if option.is_kit_alone and points > 0:
            kit = listed(kit_names(option.kit, catalog.tactics_catalog))
            advice = f"Take it {counted(needed, 'time')}." if models else "Drop it."
            message = (
                f"{name} pays {counted(points, 'point')} for {name_of(key, option)} on models "
                f"that have {kit} already. {advice}"
            )
            yield violation("wasted_option", message, **at, option=key, points=points)
