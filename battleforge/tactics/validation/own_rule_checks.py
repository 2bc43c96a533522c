"""The violations and warnings of a designer's own stats, tables and formulas."""

from battleforge.core.model.checks import Violations, fault_at, few_enough
from battleforge.core.model.own_stats import own_numbers
from battleforge.formulas.documents import stat_violations, table_violations, two_spellings
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.limits import MAX_TRIGGERS
from battleforge.tactics.model.own_rules import STAT_KINDS
from battleforge.tactics.model.programs import DAMAGE, Programs, sets_damage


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
        yield from stat_violations(kind, getattr(catalog.stats, kind), catalog.reserved_stats(kind))
    for table in ("weapons", "terrain"):
        for name, entry in getattr(catalog, table).items():
            yield from own_numbers(f"{table}.{name}", entry)
    yield from table_violations(programs, [DAMAGE])
    yield from few_enough("triggers", len(catalog.triggers), MAX_TRIGGERS)
    yield from programs.violations


def own_rule_warnings(programs: Programs) -> Violations:
    yield from programs.warnings
    yield from two_spellings(programs.words)
    if programs.combat and not programs.violations:
        strike = programs.combat.strike
        if not strike.stats_set and not sets_damage(strike):
            problem = "never sets `damage`, so no attack does anything. Add `damage = ...`."
            yield fault_at("no_effect", "combat.strike", problem)
