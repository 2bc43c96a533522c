"""A document's formulas, own stats and tables, checked in the same way for every game."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from battleforge.core.errors import Violation
from battleforge.core.model.checks import Violations, fault_at, few_enough, within
from battleforge.core.model.fields import dotted
from battleforge.core.model.own_stats import MAX_OWN_NUMBER, Declared, own_number
from battleforge.core.text.cells import keyword
from battleforge.core.text.words import composed, plain_letters
from battleforge.formulas.arithmetic import LARGEST
from battleforge.formulas.scripts import Written, as_text, checked
from battleforge.formulas.tables import cells
from battleforge.formulas.tree import Program
from battleforge.formulas.vocabulary import DEFAULT, Number, Place, Type, Vocabulary, Word, Words

MAX_OWN_STATS = 100  # of one kind

_IDS = ("id", "archetype")
_checked = lru_cache(maxsize=1_024)(checked)  # most tweaks leave the formulas and words alone


class Formulas:
    """By tweak path. One that has a mistake does nothing."""

    def __init__(self, words: Vocabulary) -> None:
        self.words = words
        self.violations: list[Violation] = []
        self.warnings: list[Violation] = []
        self.places: dict[str, Place] = {}
        self.by_path: dict[str, Program] = {}

    def _add(
        self, path: str, written: Written, place: Place, words: Vocabulary | None = None
    ) -> Program:
        program, mistakes, warnings = _checked(as_text(written), place, words or self.words)
        self.violations += [each.at(path) for each in mistakes]
        self.warnings += [each.at(path) for each in warnings]
        self.places[path], self.by_path[path] = place, program
        return program

    def reads(self, kind: str) -> set[str]:
        """The stats of this kind of entry that any formula reads."""
        read = (each for program in self.by_path.values() for each in program.stats_read)
        return {key for owner, key in read if owner == kind}

    def sets(self) -> set[str]:
        """The stats that any script sets."""
        return {key for program in self.by_path.values() for _, key in program.stats_set}


def own_type(
    name: str,
    declared: Declared,
    known: Iterable[Mapping[str, Any]],
    in_play: Iterable[Mapping[str, Any]],
) -> Type:
    """Of an own stat, given those of every entry and of the entries that can come up."""
    default: Any = declared[name]
    if isinstance(default, int):
        return Number(True, -MAX_OWN_NUMBER, MAX_OWN_NUMBER, is_truth=isinstance(default, bool))
    values = frozenset([default, *(each[name] for each in known)])
    if isinstance(default, str):
        return Word(values, frozenset(each[name] for each in in_play))
    return Words(frozenset(word for words in values for word in words))


def stat_violations(kind: str, declared: Declared, reserved: Collection[str]) -> Violations:
    yield from few_enough(f"stats.{kind}", len(declared), MAX_OWN_STATS)
    for name, default in declared.items():
        if name in reserved:
            problem = f"takes a name that every {kind} has already. Rename it."
            yield fault_at("reserved_name", f"stats.{kind}.{name}", problem)
        yield from own_number(f"stats.{kind}.{name}", default)


def table_violations(formulas: Formulas, also_taken: Iterable[str] = ()) -> Violations:
    offered = {*also_taken}.union(*(place.names for place in formulas.places.values()))
    for name, numbers in formulas.words.tables.items():
        if formulas.words.is_reserved(name) or name in offered:
            problem = "takes a name that already means something in formulas. Rename it."
            yield fault_at("reserved_name", f"tables.{name}", problem)
        for path, number in cells(numbers, ("tables", name)):
            yield from within(dotted(path), number, -LARGEST, LARGEST)


def two_spellings(words: Vocabulary) -> Violations:
    """'Fire' is not 'fire', and a table would give its `default` for it with no complaint."""
    first = {DEFAULT: (DEFAULT, "the key for any other word")}
    told = set()
    for word, path, owner in _spellings(words):
        other, whose = first.setdefault(keyword(plain_letters(word)).rstrip("."), (word, owner))
        if path and composed(word) != composed(other) and word not in told:
            told.add(word)
            problem = (
                f"has {word!r}, but {whose} is {other!r}. To a formula or a table these are two "
                "words. Spell them alike."
            )
            yield fault_at("lookalike_words", path, problem)


def _spellings(words: Vocabulary) -> Iterator[tuple[str, str, str]]:
    """Each word, with its path and how to speak of it. Ids come first, and have no path."""
    stats = [
        (kind, name, sorted(stat.known or (), reverse=True))
        for kind, each in words.kinds.items()
        for name, stat in each.stats.items()
        if isinstance(stat, Word | Words)
    ]
    for kind, name, known in sorted(stats, key=lambda each: each[1] not in _IDS):
        path = "" if name in _IDS else f"stats.{kind}.{name}"
        yield from ((word, path, f"one {kind}'s `{name}`") for word in known)
    for name, table in words.tables.items():
        keys = (key for path, _ in cells(table) for key in path if isinstance(key, str))
        path = f"tables.{name}"
        yield from ((key, path, f"a key of {path}") for key in dict.fromkeys(keys))
