"""The exact odds of an attack or a shot."""

from dataclasses import replace
from itertools import product
from math import prod

from battleforge.core.errors import UsageError
from battleforge.core.supplied import supplies
from battleforge.formulas.evaluation import Rolls
from battleforge.formulas.odds import Chances, TooManyOutcomesError, Work, merged, outcomes
from battleforge.tactics.odds.counting import CountedScript, after_strike, each_way, sampled
from battleforge.tactics.rules import skirmish
from battleforge.tactics.rules.actions import Action, Attack, Shoot
from battleforge.tactics.rules.match import Match, Odds
from battleforge.tactics.rules.play import checked_action
from battleforge.tactics.rules.resolving.combat import resolve
from battleforge.tactics.rules.resolving.exchange import combat_of, in_turn, sides_of
from battleforge.tactics.rules.resolving.resolution import Resolution

Healths = tuple[int, int]


@supplies(Match.odds)
def odds(match: Match, action: Action | str) -> Odds:
    action = checked_action(match, action)
    if not isinstance(action, Attack | Shoot):
        raise UsageError(f"odds takes an attack or a shot, such as 'attack r1 b2', not '{action}'.")
    return odds_of(match, action)


def odds_of(match: Match, action: Attack | Shoot) -> Odds:
    """Whether or not the unit may act now."""
    ids = action.unit, action.target
    before = match.unit(ids[0]).health, match.unit(ids[1]).health

    def played(seed: int) -> tuple[Healths, Resolution]:
        result = resolve(replace(match, seed=seed), action)
        return (result.units[ids[0]].health, result.units[ids[1]].health), result

    try:
        ends, is_exact = _exact_ends(match, action), True
    except TooManyOutcomesError:
        ends, is_exact = sampled(played), False
    if isinstance(action, Shoot):
        hit = skirmish.odds(match, action).chance
        ends = merged([(before, 1 - hit), *((end, hit * chance) for end, chance in ends.items())])
    return _summary(before, ends, is_exact)


def _summary(before: Healths, ends: Chances[Healths], is_exact: bool) -> Odds:
    ends = {end: ends[end] for end in sorted(ends, reverse=True) if ends[end] > 0}
    return Odds(
        outcomes=ends,
        kill=min(1.0, sum(chance for (_, other), chance in ends.items() if other == 0)),
        death=min(1.0, sum(chance for (own, _), chance in ends.items() if own == 0)),
        dealt=sum(chance * (before[1] - other) for (_, other), chance in ends.items()),
        taken=sum(chance * (before[0] - own) for (own, _), chance in ends.items()),
        is_exact=is_exact,
    )


def _exact_ends(match: Match, action: Attack | Shoot) -> Chances[Healths]:
    if isinstance(action, Attack) and match.design.catalog.combat:
        return _exchange_ends(match, action)
    return _hit_ends(match, action)


def _hit_ends(match: Match, action: Attack | Shoot) -> Chances[Healths]:
    """The only dice are those of a weapon's scripts."""

    def healths(rolls: Rolls) -> Healths:
        units = resolve(match, action, rolls).units
        return units[action.unit].health, units[action.target].health

    return each_way(healths, Work())


def _exchange_ends(match: Match, attack: Attack) -> Chances[Healths]:
    state, work = Resolution(match), Work()
    combat, sides = combat_of(state), sides_of(state, attack)
    scripts = {side.roles: CountedScript(state, combat.strike, side.roles, work) for side in sides}
    counts = (outcomes(combat.strikes, state.scene(combat.strikes, s.roles), work) for s in sides)
    start, ends = scripts[sides[0].roles].start, []
    for picked in product(*(each.items() for each in counts)):
        ways = {start: prod(chance for _, chance in picked)}
        for roles in in_turn(sides, [count.result for count, _ in picked]):
            ways = merged(after_strike(scripts[roles], ways, roles.is_attacking, work))
        work.spend(len(ways))
        ends += [((own[0], other[0]), chance) for (own, other), chance in ways.items()]
    return merged(ends)
