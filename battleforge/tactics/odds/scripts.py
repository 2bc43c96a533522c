"""What one run of a script does, and how many attacks it takes to defeat a unit."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import NamedTuple

from battleforge.formulas.arithmetic import held
from battleforge.formulas.evaluation import Scene, run
from battleforge.formulas.odds import Chances, Outcome, TooManyOutcomesError, Work, merged, outcomes
from battleforge.formulas.tree import Program
from battleforge.tactics.model.limits import MAX_STRIKES
from battleforge.tactics.odds.counting import (
    CountedScript,
    Pair,
    after_strike,
    sampled,
)
from battleforge.tactics.rules.actions import Attack
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.resolving.exchange import combat_of, play_strike, sides_of
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.rules.resolving.scenes import Roles, unit_entry


def attacks_needed(match: Match, attack: Attack, most: int, enough: float = 1) -> Chances[int]:
    """How many defeat a target that never strikes back, under `[combat]`. No trigger runs.

    It stops after the `most`, or once the chances add up to `enough`.
    """
    state = Resolution(match)
    combat, roles = combat_of(state), sides_of(state, attack)[0].roles

    def played(seed: int) -> tuple[int, Resolution]:
        again = Resolution(replace(match, seed=seed))
        for count in range(1, most + 1):
            strikes = again.value(combat.reach, roles) and again.value(combat.strikes, roles)
            for _ in range(held(strikes, 0, MAX_STRIKES)):
                if again.units[attack.unit].is_alive:
                    play_strike(again, roles)
                if not again.units[attack.target].is_alive:
                    return count, again
        return 0, again

    try:
        return _attacks_counted(state, roles, most, enough)
    except TooManyOutcomesError:
        return {count: chance for count, chance in sampled(played).items() if count}


def _attacks_counted(state: Resolution, roles: Roles, most: int, enough: float) -> Chances[int]:
    combat, work = combat_of(state), Work()
    script = CountedScript(state, combat.strike, roles, work)
    names = state.scene(combat.reach, roles).names | state.scene(combat.strikes, roles).names

    @cache
    def strikes(pair: Pair) -> Chances[int]:
        scene = script.scene(*pair)
        scene = Scene(names | scene.names, scene.board)
        counts = outcomes(combat.strikes, scene, work) if run(combat.reach, scene) else {}
        return merged((held(e.result, 0, MAX_STRIKES), p) for e, p in counts.items()) or {0: 1.0}

    standing, needed = {script.start: 1.0}, dict[int, float]()
    while standing and len(needed) < most and sum(needed.values()) < enough:
        waiting: dict[int, list[tuple[Pair, float]]] = defaultdict(list)  # by their strikes
        for pair, chance in standing.items():
            for count, share in strikes(pair).items():
                waiting[count].append((pair, chance * share))
        ways: Chances[Pair] = {}
        for left in range(max(waiting), -1, -1):
            ways = merged(chain(after_strike(script, ways, True, work), waiting[left]))
        needed[len(needed) + 1] = sum(p for (_, other), p in ways.items() if not other[0])
        standing = {pair: p for pair, p in ways.items() if pair[0][0] and pair[1][0]}
    return needed


class ScriptOdds(NamedTuple):
    """What one run of a script does to its `target`."""

    lost: Chances[int]  # health, which is negative for a gain
    damage: Chances[int]  # what it sets `damage` to, or 0 for less
    stats: dict[str, Chances[int]]  # those that it may change
    is_exact: bool


def script_outcomes(match: Match, script: Program, roles: Roles) -> tuple[Chances[Outcome], bool]:
    """And whether they are exact, or a sample."""

    def played(seed: int) -> tuple[Outcome, Resolution]:
        again = Resolution(replace(match, seed=seed))
        scene = again.scene(script, roles)
        result = run(script, scene)
        return Outcome(result, tuple(scene.names[o][k] for o, k in script.stats_set)), again

    try:
        return outcomes(script, Resolution(match).scene(script, roles), Work()), True
    except TooManyOutcomesError:
        return sampled(played), False


def script_odds(match: Match, script: Program, roles: Roles) -> ScriptOdds:
    """Of a strike, with the roles of one of `sides_of`, or of an ability's script on one unit."""
    target = match.unit(str(roles.target))
    before = unit_entry(match.design, target)
    slots = [
        (at, key)
        for at, (owner, key) in enumerate(script.stats_set)
        if owner == "target" or roles.unit == roles.target
    ]
    ends, is_exact = script_outcomes(match, script, roles)
    lost = []
    for (damage, stats), chance in ends.items():
        health = next((stats[at] for at, key in slots if key == "health"), target.health)
        lost.append((target.health - max(0, health - max(0, damage - target.shield)), chance))
    values = {key: merged((end.stats[at], p) for end, p in ends.items()) for at, key in slots}
    return ScriptOdds(
        merged(lost),
        merged((max(0, end.result), chance) for end, chance in ends.items()),
        {key: each for key, each in values.items() if key != "health" and {*each} != {before[key]}},
        is_exact,
    )
