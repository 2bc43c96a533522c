"""What is probably a mistake in an army catalog, though lists can be made from it."""

from battleforge.armies.model.catalog import ArmyCatalog, Option, Unit
from battleforge.armies.wording import kit_names
from battleforge.core.errors import violation
from battleforge.core.model.checks import Violations, fault_at, lookalikes
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted, listed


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
                if option.points > 0:
                    path = f"units.{key}.groups.{group_key}.options.{name}"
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


def _option(path: str, option: Option, unit: Unit, catalog: ArmyCatalog) -> Violations:
    most = max(1, unit.models[1])
    if included := [each for each in option.kit if each in unit.kit]:
        problem = (
            f"charges for {listed(kit_names(included, catalog.tactics_catalog))}, which "
            "every model of the unit has already. Take it out of the option, or out of the unit."
        )
        yield fault_at("included_kit", path, problem)
    elif (
        most > 1
        and option.equips is None
        and not option.per_model
        and (option.kit or option.changes_stats)
    ):
        problem = (
            f"equips all of up to {most:,} models for one price of "
            f"{counted(option.points, 'point')}. Set equips = 1 if it is for one model, or "
            f"per_model = true to charge for each, or equips = {most} if that is meant."
        )
        yield fault_at("one_price_for_all", path, problem)
    elif option.is_kit_alone and option.max > (useful := -(-most // option.equipped(most))):
        problem = (
            f"may be taken {option.max:,} times, but every model has it once it is taken "
            f"{counted(useful, 'time')}. Lower max, or set equips to fewer models."
        )
        yield fault_at("wasted_option", path, problem)
