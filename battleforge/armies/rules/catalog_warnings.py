"""What is probably a mistake in an army catalog, though lists can be made from it."""

from battleforge.armies.model.catalog import ArmyCatalog, Option, Unit
from battleforge.armies.model.pieces import changed, usual_stats
from battleforge.armies.wording import kit_names
from battleforge.core.errors import violation
from battleforge.core.model.checks import Violations, fault_at, lookalikes
from battleforge.core.model.own_stats import OwnValue
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted, listed, nearest
from battleforge.formulas.tables import cells
from battleforge.tactics.model.catalog import Catalog


@supplies(ArmyCatalog._find_warnings)
def catalog_warnings(catalog: ArmyCatalog) -> Violations:
    tactics = catalog.tactics_catalog
    yield from tactics.warnings()
    yield from _shared_version(catalog)
    yield from lookalikes("units", catalog.units)
    yield from lookalikes("detachment_types", catalog.detachment_types)
    for key, unit in catalog.units.items():
        if unit.models[0] > (most := tactics.rules.team_size[1]):
            path = f"units.{key}.models"
            problem = (
                f"starts at {unit.models[0]:,}, but a team takes at most {most}, so no list "
                "with this unit can fight. Lower it, or raise rules.team_size."
            )
            yield fault_at("team_size", path, problem)
        for group_key, group in unit.groups.items():
            for name, option in group.options.items():
                path = f"units.{key}.groups.{group_key}.options.{name}"
                if unit.archetype in tactics.archetypes:
                    yield from _idle_stats(f"{path}.stats", option, unit.archetype, tactics)
                if option.points > 0:
                    yield from _option(path, option, unit, catalog)


def _shared_version(catalog: ArmyCatalog) -> Violations:
    if (origin := catalog.origin) is None:
        return
    clashes = [
        path.name
        for path, each in catalog._other_editions(origin).items()
        if path != origin and (path.parent, each.version) == (origin.parent, catalog.version)
    ]
    if clashes:
        message = (
            f"Version {catalog.version} is also that of {listed(clashes)}, with other contents, so "
            f"a list may get the wrong prices. Make this one {catalog.next_version}."
        )
        yield violation("shared_version", message, path="version", files=tuple(clashes))


def _idle_stats(path: str, option: Option, archetype: str, tactics: Catalog) -> Violations:
    for stat, change in option.stat_changes.items():
        usual = usual_stats(archetype, tactics)[stat]
        if stat in tactics.unread_stats:
            problem = f"does nothing, since no formula reads {stat}. Use it in one, or remove this."
        elif changed(usual, change) == usual:
            problem = f"gives what the {archetype} archetype has already. Change or remove it."
        elif not (problem := _misspelling(change, tactics)):
            continue
        yield fault_at("no_effect", f"{path}.{stat}", problem)


def _misspelling(change: OwnValue, tactics: Catalog) -> str:
    """A new word may be meant, so only a near miss counts."""
    words = (change,) if isinstance(change, str) else change if isinstance(change, tuple) else ()
    keys = (key for path, _ in cells(tactics.own_tables) for key in path if isinstance(key, str))
    known = sorted({*tactics._programs.words.words(), *keys}) if words else []
    for word in (word for word in words if word not in known):
        if close := nearest(word, known):
            return f"gives {word!r}, which is nowhere in {tactics.id}. Did you mean {close!r}?"
    return ""


def _option(path: str, option: Option, unit: Unit, catalog: ArmyCatalog) -> Violations:
    most = max(1, unit.models[1])
    useful = -(-most // option.equipped(most))
    if included := [each for each in option.kit if each in unit.kit_in(catalog.tactics_catalog)]:
        problem = (
            f"charges for {listed(kit_names(included, catalog.tactics_catalog))}, which "
            "every model of the unit has already. Take it out of the option, or out of the unit."
        )
        yield fault_at("included_kit", path, problem)
    elif most > 1 and option.equips is None and not option.per_model and option.changes_models:
        problem = (
            f"equips all of up to {most:,} models for one price of "
            f"{counted(option.points, 'point')}. Set equips = 1 if it is for one model, or "
            f"per_model = true to charge for each, or equips = {most} if that is meant."
        )
        yield fault_at("one_price_for_all", path, problem)
    elif option.changes_models and not option.adds_numbers and option.max > useful:
        problem = (
            f"may be taken {option.max:,} times, but every model has it once it is taken "
            f"{counted(useful, 'time')}. Lower max, or set equips to fewer models."
        )
        yield fault_at("wasted_option", path, problem)
