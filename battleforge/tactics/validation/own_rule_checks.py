"""The violations and warnings of a designer's own stats, tables and formulas."""

from collections.abc import Iterator

from battleforge.core.model.checks import Violations, fault_at, within
from battleforge.core.model.fields import dotted
from battleforge.core.model.own_stats import WithOwnStats, is_number_stat
from battleforge.core.text.cells import keyword
from battleforge.core.text.words import composed, plain_letters
from battleforge.formulas.arithmetic import LARGEST
from battleforge.formulas.tables import cells
from battleforge.formulas.vocabulary import DEFAULT, Vocabulary, Word, Words
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.limits import MAX_NUMBER, MAX_OWN_STATS, MAX_TRIGGERS
from battleforge.tactics.model.own_rules import STAT_KINDS
from battleforge.tactics.model.programs import DAMAGE, Programs, sets_damage

_IDS = ("id", "archetype")


def own_rule_violations(catalog: Catalog, programs: Programs) -> Violations:
    if catalog.combat and catalog.rules.skirmish:
        problem = "is true, but [combat] replaces those rules. Remove one of the two."
        yield fault_at("conflicting_rules", "rules.skirmish", problem)
    for key, value, usual in (
        ("rules.grid", catalog.rules.grid, "square"),
        ("turn.actions", catalog.turn.actions, "any_two"),
        ("turn.order", catalog.turn.order, "sides"),
    ):
        if catalog.rules.skirmish and value != usual:
            problem = (
                f"is {value!r}, but the skirmish rules need {usual!r}. Change it back, or set "
                "rules.skirmish to false."
            )
            yield fault_at("conflicting_rules", key, problem)
    for kind in STAT_KINDS:
        declared = getattr(catalog.stats, kind)
        yield from _few_enough(f"stats.{kind}", len(declared), MAX_OWN_STATS)
        for name, default in declared.items():
            if name in catalog.reserved_stats(kind):
                problem = f"takes a name that every {kind} has already. Rename it."
                yield fault_at("reserved_name", f"stats.{kind}.{name}", problem)
            yield from _own_number(f"stats.{kind}.{name}", default)
    for table in ("weapons", "terrain"):
        for name, entry in getattr(catalog, table).items():
            yield from own_numbers(f"{table}.{name}", entry)
    offered = {DAMAGE}.union(*(place.names for place in programs.places.values()))
    for name, numbers in catalog.own_tables.items():
        if programs.words.is_reserved(name) or name in offered:
            problem = "takes a name that already means something in formulas. Rename it."
            yield fault_at("reserved_name", f"tables.{name}", problem)
        for path, number in cells(numbers, ("tables", name)):
            yield from within(dotted(path), number, -LARGEST, LARGEST)
    yield from _few_enough("triggers", len(catalog.triggers), MAX_TRIGGERS)
    yield from programs.violations


def own_numbers(path: str, entry: WithOwnStats) -> Violations:
    for name, value in entry.own.items():
        yield from _own_number(f"{path}.{name}", value)


def _own_number(path: str, value: object) -> Violations:
    if isinstance(value, int) and is_number_stat(value):
        yield from within(path, value, -MAX_NUMBER, MAX_NUMBER)


def _few_enough(path: str, count: int, most: int) -> Violations:
    if count > most:
        yield fault_at("out_of_range", path, f"has {count}, but the most is {most}.", value=count)


def own_rule_warnings(programs: Programs) -> Violations:
    yield from programs.warnings
    yield from _two_spellings(programs.words)
    if programs.combat and not programs.violations:
        strike = programs.combat.strike
        if not strike.stats_set and not sets_damage(strike):
            problem = "never sets `damage`, so no attack does anything. Add `damage = ...`."
            yield fault_at("no_effect", "combat.strike", problem)


def _two_spellings(words: Vocabulary) -> Violations:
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
