"""The exact odds of an attack, a shot, or one run of a script."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, product
from math import prod
from typing import NamedTuple, TypeVar

from battleforge.core.dice import splitmix64
from battleforge.core.errors import UsageError
from battleforge.core.supplied import supplies
from battleforge.formulas.arithmetic import held
from battleforge.formulas.evaluation import Rolls, Scene, run
from battleforge.formulas.odds import Chances, Outcome, TooManyOutcomesError, Work, merged, outcomes
from battleforge.formulas.scripts import OWNERS
from battleforge.formulas.tree import Program
from battleforge.tactics.model.limits import MAX_STRIKES
from battleforge.tactics.rules import skirmish
from battleforge.tactics.rules.actions import Action, Attack, Shoot
from battleforge.tactics.rules.events import Struck
from battleforge.tactics.rules.match import Match, Odds
from battleforge.tactics.rules.play import checked_action
from battleforge.tactics.rules.resolving.combat import resolve
from battleforge.tactics.rules.resolving.exchange import combat_of, in_turn, play_strike, sides_of
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.rules.resolving.scenes import Roles, unit_entry

K = TypeVar("K", bound=Hashable)
Healths = tuple[int, int]
Condition = tuple[int, ...]  # a unit's health and shield, and then the other stats that are set

MOST_SAMPLES, LEAST_SAMPLES = 4_000, 20
# In the steps of `Work`, each about a die or a part of a formula.
SAMPLING_WORK, HIT_WORK, STRIKE_WORK = 1_000_000, 100, 40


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
        ends, is_exact = _sampled(played), False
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


def each_way(play: Callable[[Rolls], K], work: Work) -> Chances[K]:
    """It plays every way in which the dice can fall, so it suits only a few."""
    ends, waiting = [], [_FixedRolls()]
    while waiting:
        work.spend(HIT_WORK)
        rolls = waiting.pop()
        ends.append((play(rolls), 1 / prod(rolls.sides)))
        for at in range(len(rolls.faces), len(rolls.sides)):
            work.spend(rolls.sides[at] * at)
            start = rolls.faces + (1,) * (at - len(rolls.faces))
            waiting += [_FixedRolls((*start, face)) for face in range(2, rolls.sides[at] + 1)]
    return merged(ends)


class _FixedRolls(Rolls):
    """They show these faces, and then 1."""

    def __init__(self, faces: tuple[int, ...] = ()) -> None:
        super().__init__()
        self.faces, self.sides = faces, list[int]()

    def roll(self, sides: int) -> int:
        self.sides.append(sides)
        return self.faces[len(self.sides) - 1] if len(self.sides) <= len(self.faces) else 1


def _exchange_ends(match: Match, attack: Attack) -> Chances[Healths]:
    state, work = Resolution(match), Work()
    combat, sides = combat_of(state), sides_of(state, attack)
    scripts = {side.roles: _Script(state, combat.strike, side.roles, work) for side in sides}
    counts = (outcomes(combat.strikes, state.scene(combat.strikes, s.roles), work) for s in sides)
    start, ends = scripts[sides[0].roles].start, []
    for picked in product(*(each.items() for each in counts)):
        ways = {start: prod(chance for _, chance in picked)}
        for roles in in_turn(sides, [count.result for count, _ in picked]):
            ways = merged(_after_strike(scripts[roles], ways, roles.is_attacking, work))
        work.spend(len(ways))
        ends += [((own[0], other[0]), chance) for (own, other), chance in ways.items()]
    return merged(ends)


Pair = tuple[Condition, Condition]


def _after_strike(
    script: "_Script", ways: Chances[Pair], is_attackers: bool, work: Work
) -> Iterator[tuple[Pair, float]]:
    for pair, chance in ways.items():
        own, other = pair if is_attackers else pair[::-1]
        after = script.after(own, other) if own[0] and other[0] else {(own, other): 1.0}
        work.spend(len(after))
        for end, share in after.items():
            yield end if is_attackers else (end[1], end[0]), chance * share


class _Script:
    """What a script makes of the condition of its `unit` and its `target`."""

    def __init__(self, state: Resolution, script: Program, roles: Roles, work: Work) -> None:
        self._script, self._scene, self._work = script, state.scene(script, roles), work
        self._keys = sorted({key for _, key in script.stats_set} - {"health"})
        self._reads_health = ("unit", "health") in script.stats_read
        self._reads_health |= any(key == "health" for _, key in script.stats_set)
        self._entries = [self._scene.names[owner] for owner in OWNERS]
        own, other = (
            (entry["health"], state.units[entry["id"]].shield, *map(entry.get, self._keys))
            for entry in self._entries
        )
        self.start: Pair = own, other
        self._outcomes: dict[Hashable, Chances[Outcome]] = {}
        self._after: dict[Pair, Chances[Pair]] = {}

    def after(self, own: Condition, other: Condition) -> Chances[Pair]:
        if (own, other) not in self._after:
            self._after[own, other] = merged(self._ends(own, other))
        return self._after[own, other]

    def _ends(self, own: Condition, other: Condition) -> Iterator[tuple[Pair, float]]:
        for (damage, stats), chance in self._counted(own, other).items():
            ends = {"unit": [*own], "target": [*other]}
            for (owner, key), value in zip(self._script.stats_set, stats, strict=True):
                ends[owner][0 if key == "health" else 2 + self._keys.index(key)] = value
            health, shield = ends["target"][:2]
            stopped = held(damage, 0, shield)
            ends["target"][:2] = max(0, health - max(0, damage - stopped)), shield - stopped
            self._work.spend(4 + len(stats))
            yield (tuple(ends["unit"]), tuple(ends["target"])), chance

    def _counted(self, own: Condition, other: Condition) -> Chances[Outcome]:
        healths = (own[0], other[0]) if self._reads_health else ()
        if (key := (healths, own[2:], other[2:])) not in self._outcomes:
            self._outcomes[key] = outcomes(self._script, self.scene(own, other), self._work)
        return self._outcomes[key]

    def scene(self, own: Condition, other: Condition) -> Scene:
        for entry, (health, _, *stats) in zip(self._entries, (own, other), strict=True):
            entry.update(zip(self._keys, stats, strict=True), health=health)
        return self._scene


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
        return {count: chance for count, chance in _sampled(played).items() if count}


def _attacks_counted(state: Resolution, roles: Roles, most: int, enough: float) -> Chances[int]:
    combat, work = combat_of(state), Work()
    script = _Script(state, combat.strike, roles, work)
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
            ways = merged(chain(_after_strike(script, ways, True, work), waiting[left]))
        needed[len(needed) + 1] = sum(p for (_, other), p in ways.items() if not other[0])
        standing = {pair: p for pair, p in ways.items() if pair[0][0] and pair[1][0]}
    return needed


class ScriptOdds(NamedTuple):
    """What one run of a script does to its `target`."""

    lost: Chances[int]  # health, which is negative for a gain
    damage: Chances[int]  # what it sets `damage` to, or 0 for less
    stats: dict[str, Chances[int]]  # those that it may change
    is_exact: bool


def script_odds(match: Match, script: Program, roles: Roles) -> ScriptOdds:
    """Of a strike, with the roles of one of `sides_of`, or of an ability's script on one unit."""
    state, target = Resolution(match), match.unit(str(roles.target))
    before = unit_entry(match.design, target)
    slots = [
        (at, key)
        for at, (owner, key) in enumerate(script.stats_set)
        if owner == "target" or roles.unit == roles.target
    ]

    def played(seed: int) -> tuple[Outcome, Resolution]:
        again = Resolution(replace(match, seed=seed))
        scene = again.scene(script, roles)
        result = run(script, scene)
        return Outcome(result, tuple(scene.names[o][k] for o, k in script.stats_set)), again

    try:
        ends, is_exact = outcomes(script, state.scene(script, roles), Work()), True
    except TooManyOutcomesError:
        ends, is_exact = _sampled(played), False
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


def _sampled(play: Callable[[int], tuple[K, Resolution]]) -> Chances[K]:
    """With fixed dice, so that the answer repeats, and with fewer samples where each is slow."""
    ends, work, size = list[K](), 0, 0
    while len(ends) < LEAST_SAMPLES or (len(ends) < MOST_SAMPLES and work < SAMPLING_WORK):
        end, result = play(splitmix64(0, len(ends)))
        size = size or max(len([*p.parts()]) for p in result.design._programs.by_path.values())
        strikes = sum(isinstance(event, Struck) for event in result.events)
        work += result.dice_used + (1 + strikes) * (size + STRIKE_WORK)
        ends.append(end)
    return merged((end, 1 / len(ends)) for end in ends)
