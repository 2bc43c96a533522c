"""Which saved matches count as playtests of a design, and which belong together."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import takewhile
from typing import NamedTuple

from battleforge.analysis.parameters.differences import differences
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.core.model.designs import Solitaire
from battleforge.core.protocols import Design, Match
from battleforge.core.text.words import counted, listed, shortened

OTHER_VERSION = "of another version"
MOST_CHANGES_NAMED = 3


class LeftOut(NamedTuple):
    reason: str
    detail: str


class Group(NamedTuple):
    """Matches with the same seats. Results against a bot say little of those between people."""

    label: str
    bots: Mapping[str, str] | None  # by team, and None if the files do not say
    teams: tuple[str, ...]  # those that no bot is known to have played
    matches: dict[str, Match]  # by file

    @property
    def judged(self) -> list[str]:
        """No bot is trained for a team that has a behaviour, so there is none to set it beside."""
        design = next(iter(self.matches.values())).design
        return [team for team in self.teams if team not in design.fixed_teams]


def sort_out(
    design: Design, files: Mapping[str, Match | str]
) -> tuple[list[Group], dict[str, LeftOut]]:
    """Each file is in one group or else left out. A text says why a file gives no match."""
    left_out: dict[str, LeftOut] = {}
    groups: dict[str, Group] = {}
    by_start: dict[tuple[str, int], dict[str, Match]] = defaultdict(dict)
    versions: dict[Design, LeftOut | None] = {design: None}
    for name, match in files.items():
        if isinstance(match, str):
            left_out[name] = LeftOut("not a readable match", match)
            continue
        if match.design not in versions:
            versions[match.design] = _other_version(design, match.design)
        earlier = by_start[match.first, match.seed]
        if why := versions[match.design] or _not_whole(match) or _repeated(match, earlier):
            left_out[name] = why
        else:
            group = _group_of(design, match._setup.bots)
            earlier[name] = groups.setdefault(group.label, group).matches[name] = match
    return sorted(groups.values(), key=lambda each: -len(each.matches)), left_out


def _other_version(design: Design, played: Design) -> LeftOut | None:
    """Names, notes and targets change no match."""
    another = LeftOut("of another design", f"It is a match of {played.title}.")
    if type(played) is not type(design):
        return another
    parameters = parameters_of(design)
    changes = [
        each.text
        for each in differences(played, design)
        if not (each.follows or each.path.split(".")[0] == "targets")
        if not parameters.is_only_shown(each.path)
    ]
    if not changes and played.team_ids == design.team_ids:
        return None
    if played.id != design.id:
        return another
    named = [shortened(each, 80) for each in changes[:MOST_CHANGES_NAMED]]
    named += [f"{len(changes) - len(named)} more"] * (len(changes) > len(named))
    return LeftOut(OTHER_VERSION, f"Changed since: {listed(named) or 'the teams'}.")


def _not_whole(match: Match) -> LeftOut | None:
    if not match.is_complete:
        return LeftOut("unfinished", f"It stops after {counted(len(match.history), 'action')}.")
    if seated_at := match._setup.seated_at:
        detail = f"Its players took over after {counted(seated_at, 'action')}."
        return LeftOut("with a change of players", detail)
    return None


def _repeated(match: Match, earlier: Mapping[str, Match]) -> LeftOut | None:
    """Two endings of one match would count its luck and most of its play twice."""
    for name, other in earlier.items():
        pairs = zip(match.history, other.history, strict=False)
        shared = len([*takewhile(lambda pair: pair[0] == pair[1], pairs)])
        if match.history == other.history:
            return LeftOut("duplicate", f"It is the same match as {name}.")
        if 2 * shared >= min(len(match.history), len(other.history)):
            detail = f"Its first {counted(shared, 'action')} and its dice are those of {name}."
            return LeftOut("second ending", detail)
    return None


def _group_of(design: Design, bots: Mapping[str, str] | None) -> Group:
    if isinstance(design, Solitaire):
        return Group("one player", None, design.team_ids[:1], {})
    taken = design.fixed_teams if bots is None else bots
    teams = tuple(team for team in design.team_ids if team not in taken)
    if bots is None:
        return Group("players not recorded", None, teams, {})
    label = f"a person as {teams[0]} against {listed(bots.values())}" if bots else "two people"
    return Group(label, bots, teams, {})
