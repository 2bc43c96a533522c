"""Giving all of a scenario's teams other names at once."""

from collections.abc import Sequence

from battleforge.core.model.file_model import Data
from battleforge.tactics.model.scenario import Scenario


def renamed_teams(scenario: Scenario, names: Sequence[str]) -> Data:
    """The keys of a scenario that name teams, with these names in the order of its own."""
    renamed = dict(zip(scenario.teams, names, strict=True))
    metrics = {f"win_share.{old}": f"win_share.{new}" for old, new in renamed.items()}
    return {
        "first": renamed.get(scenario.first or "", scenario.first),
        "targets": {metrics.get(key, key): ends for key, ends in scenario.targets.items()},
        "teams": {renamed[key]: team for key, team in scenario.teams.items()},
    }
