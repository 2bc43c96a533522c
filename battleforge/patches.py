"""A catalog patch: `files` finds the scenarios that it reaches, and `analysis` plays them."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from battleforge.analysis.arguments import require
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.parameters.differences import differences
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.run_lengths import USUAL_MATCHES, RunLengths
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.studies.comparison import Comparison
from battleforge.core.errors import InvalidDesignError, UsageError
from battleforge.core.protocols import Bots
from battleforge.files.disk import is_workbook
from battleforge.files.editing.patching import checked_users, patched_users, users_of
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Scenario


class CatalogPatch(Comparison):
    """A comparison for each scenario. It also holds the patched `catalog` and `scenarios`."""

    _metadata: ClassVar[list[str]] = [*Comparison._metadata, "catalog", "scenarios"]
    catalog: Catalog
    scenarios: list[Scenario]


def catalog_patch(
    catalog: Catalog,
    changes: Mapping[str, object] | Catalog,
    n: int = USUAL_MATCHES,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    scenarios: Sequence[Scenario] | None = None,
    precision: float | None = None,
    retrain: bool = False,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> CatalogPatch:
    """Try changes to a catalog on every scenario that uses it, before and after. No file changes.

    `changes` are as for `tweak`, or an edited copy of the catalog, such as a loaded workbook.

    The table is that of `compare`, for each `design`, and `.patch_notes(reason)` writes it up.
    To ship the patch, save its `.catalog` and then each of its `.scenarios`. `scenarios=` names
    those to try, in place of all in the workspace and beside the catalog. `precision` and `retrain`
    are as for `compare`.
    """
    example = 'bf.load("standard"), {"archetypes.striker.attack": 4}'
    require("catalog_patch", catalog, Catalog, example)
    if catalog.origin is None or catalog.is_tweaked:
        raise UsageError(
            f"catalog_patch starts from a catalog as its file holds it. Load {catalog.id} again, "
            "and give every change in the second argument."
        )
    runner = StudyRunner(seed, bots, executor, progress, allow_large)
    lengths = RunLengths.of(n, precision, is_change=True)
    patch = _patched(catalog, changes)
    if violations := patch.validate():
        raise InvalidDesignError(f"The patched catalog {patch.id}", violations)
    users, left_out = (
        users_of(catalog) if scenarios is None else (checked_users(catalog, scenarios), [])
    )
    every = patched_users(patch, changes, users)
    playable = [(was, now) for was, now, problem in every if now is not None and not problem]
    left_out += [each.problem for each in every if each.problem]
    if not playable:
        why = " ".join(left_out) or f"No scenario near {catalog.origin} uses it."
        advice = "Name some with scenarios=."
        if is_workbook(catalog.origin) and not users:
            call = f"catalog_patch(bf.load({catalog.id!r}), bf.load({catalog.origin.name!r}))"
            advice = f"If it is an edited copy, put the original first: {call}"
        raise UsageError(f"There is nothing to try the patch on. {why} {advice}")
    table = CatalogPatch.played(playable, runner, lengths, is_list=True, retrain=retrain)
    table.attrs["title"] = f"the {catalog.id} catalog"
    table.attrs["headlines"] = [
        each.text for each in differences(catalog, patch) if not each.follows
    ]
    table.attrs["left_out"] = left_out
    table.catalog, table.scenarios = patch, [each.after for each in every if each.after is not None]
    return table


def _patched(catalog: Catalog, changes: Mapping[str, object] | Catalog) -> Catalog:
    if isinstance(changes, Catalog):
        return changes.tweak({"id": catalog.id})._with_source(catalog._source)
    return catalog.tweak(changes)
