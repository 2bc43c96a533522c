"""Where a scenario's numbers come from, in words."""

from battleforge.analysis.parameters.differences import Difference, differences
from battleforge.core.errors import BattleForgeError
from battleforge.core.text.words import counted, listed
from battleforge.files import workspace
from battleforge.files.loading import load
from battleforge.files.saving import shared_catalog
from battleforge.tactics.model.catalog import Catalog

MOST_CHANGES_NAMED = 6
# These have a section that sets them out.
_BATTLEFIELD = {"rules.grid": "grid", "movement": "movement", "turn": "turns"}


def catalog_text(catalog: Catalog) -> str:
    """A file keeps the id of the catalog that it was copied from, so the id alone may mislead."""
    shared = shared_catalog(catalog)
    if not isinstance(shared, Catalog) or shared.origin is None:
        source, namesake = "a catalog of the scenario's own", _namesake(catalog)
        return f"The numbers come from {source}{_contrast(namesake, catalog)}."
    namesake, changes = _namesake(shared), _changes(shared, catalog)
    origin, usual = shared.origin, namesake and namesake.origin
    if usual and usual.name == origin.name and namesake == shared:
        return f"The numbers come from the {shared.id} catalog{changes and f', with {changes}'}."
    folder = f"{origin.parent.name}/" if usual and usual.name == origin.name else ""
    text = f"The numbers come from {folder}{origin.name}{_contrast(namesake, shared)}."
    return text + (changes and f" This scenario changes it further, with {changes}.")


def _namesake(catalog: Catalog) -> Catalog | None:
    """The catalog that a reader would take this id to mean."""
    path = workspace.find_named(catalog.id, catalog.origin, [".toml"])
    try:
        found = load(path) if path else None
    except BattleForgeError:  # a broken file that the design does not use must not stop a report
        return None
    return found if isinstance(found, Catalog) else None


def _contrast(namesake: Catalog | None, catalog: Catalog) -> str:
    if namesake is None:
        return ""
    if changes := _changes(namesake, catalog):
        return f", which differs from the {namesake.id} catalog, with {changes}"
    return f", which has the same numbers as the {namesake.id} catalog"


def _topic(change: Difference) -> str | None:
    table = change.path.partition(".")[0]
    if table == "stats" and change.before is None:
        return table
    return _BATTLEFIELD.get(change.path) or _BATTLEFIELD.get(table)


def _changes(before: Catalog, after: Catalog) -> str:
    found = differences(before, after) if before != after else []
    topics = [*map(_topic, found)]
    texts = [each.text for each, topic in zip(found, topics, strict=True) if not topic]
    if len(texts) > MOST_CHANGES_NAMED:
        rest = counted(len(texts) - MOST_CHANGES_NAMED + 1, "more change")
        texts = [*texts[: MOST_CHANGES_NAMED - 1], rest]
    own = [*dict.fromkeys(filter(None, topics))]
    texts += [f"its own {listed(own)}"] * bool(own)
    return listed(texts) if texts else ""
