"""What people call the units of a match. A file gives only ids, so the names are derived."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from battleforge.core.text.words import capitalised
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.match import Match


class UnitName(NamedTuple):
    """The team and the number are empty unless they are needed to tell two units apart."""

    team: str
    word: str
    number: str

    def __str__(self) -> str:
        return " ".join(filter(None, self))


def in_words(key: str) -> str:
    """`frost_mage` is `Frost mage`."""
    return capitalised(" ".join(re.split("[-_]+", key)).strip()) or key


def unit_names(scenario: Scenario) -> Mapping[str, UnitName]:
    """By id. No two are the same."""
    return _names(*((unit.id, team, unit.archetype) for team, unit in scenario.placements()))


def called(scenario: Scenario) -> Mapping[str, str]:
    return {key: str(name) for key, name in unit_names(scenario).items()}


def with_names(match: Match) -> Match:
    """A copy of which the rules speak by name when they refuse something."""
    names = called(match.design)
    return replace(match, units=tuple(unit._with(_name=names[unit.id]) for unit in match.units))


@lru_cache(maxsize=16)
def _names(*units: tuple[str, str, str]) -> Mapping[str, UnitName]:
    words = {key: _word_in(key, team) or in_words(kind) for key, team, kind in units}
    names = {}
    for key, team, _ in units:
        alike = [(other, side) for other, side, _ in units if words[other] == words[key]]
        friends = [other for other, side in alike if side == team]
        prefix = in_words(team) if len(friends) < len(alike) else ""
        names[key] = UnitName(prefix, words[key], _number(key, friends))
    # An archetype called `guard_1` would pass for the first of two called `guard`.
    uses = Counter(map(str, names.values()))
    return {
        key: name if uses[str(name)] == 1 else name._replace(number=f"({key})")
        for key, name in names.items()
    }


def _stem_and_number(key: str) -> tuple[str, str]:
    stem = key.rstrip("0123456789")
    return stem.rstrip("-_"), key[len(stem) :]


def _word_in(key: str, team: str) -> str:
    """Nothing for a code, such as `r1`, `b2a`, `x` or `red3`."""
    stem, number = _stem_and_number(key)
    letters = max(map(len, re.split(r"[-_\d]", stem)))
    is_short = stem.isascii() and letters < (2 if stem == key and stem.istitle() else 3)
    is_of_team = number and key.lower() == f"{team}{number}".lower()
    return "" if is_short or is_of_team else in_words(stem)


def _number(key: str, alike: list[str]) -> str:
    """Units that the file numbers under their own name, as `archer-4`, keep those numbers."""
    if len(alike) == 1:
        return ""
    parts = [_stem_and_number(each) for each in alike]
    is_numbered = all(len(stem) > 2 and number for stem, number in parts)
    if is_numbered and len({number for _, number in parts}) == len(alike):
        return _stem_and_number(key)[1]
    return str(alike.index(key) + 1)
