"""What to call each of several lists, in a battle or a table."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count

from battleforge.armies.model.lists import ArmyList
from battleforge.core.text.words import as_id, joined

# What may tell apart lists that share an id. Each gives a label from the one that they share.
_TIEBREAKS: tuple[Callable[[ArmyList, str], str], ...] = (
    lambda army, shared: as_id(army.name) or shared,
    lambda army, shared: (army.origin and as_id(army.origin.stem)) or shared,
    lambda army, shared: f"{shared}-changed" if army.is_tweaked else shared,
)


def labels(armies: Sequence[ArmyList], joint: str = "-") -> list[str]:
    """Each list's id, unless a different list has it too. A repeat is numbered, after `joint`.

    A copy often has its original's id, which then says nothing of which is which. They go by their
    names, or else their files, or else by which was changed, or else by numbers alone.
    """
    found = [army.id for army in armies]
    for tiebreak in _TIEBREAKS:
        for group in _clashes(armies, found):
            better = {at: tiebreak(armies[at], found[at]) for at in group}
            others = {_spelling(label) for at, label in enumerate(found) if at not in group}
            if len({*better.values()}) > 1 and others.isdisjoint(better.values()):
                found = [better.get(at, label) for at, label in enumerate(found)]
    unclear = {at for group in _clashes(armies, found) for at in group}
    taken = set(map(_spelling, found))
    for at, label in enumerate(wanted := found.copy()):
        if at in unclear or _spelling(label) in map(_spelling, wanted[:at]):
            numbered = (f"{label}{joint}{n}" for n in count(1 if at in unclear else 2))
            found[at] = next(each for each in numbered if _spelling(each) not in taken)
            taken.add(_spelling(found[at]))
    return found


def titles(armies: Sequence[ArmyList], keys: Sequence[str]) -> list[str]:
    """Each list's name, with its label where another has that name too."""
    names = [army.name for army in armies]
    return [f"{n} ({k})" if names.count(n) > 1 else n for k, n in zip(keys, names, strict=True)]


def _spelling(label: str) -> str:
    """As a team's id has it."""
    return joined(label, "-")


def _clashes(armies: Sequence[ArmyList], found: list[str]) -> list[list[int]]:
    """The positions that share a label, where their lists are not all the same."""
    groups = defaultdict(list)
    for at, label in enumerate(found):
        groups[_spelling(label)].append(at)
    return [g for g in groups.values() if any(armies[at] != armies[g[0]] for at in g[1:])]
