"""Following every way in which the dice can fall, or else a sample of them."""

from collections.abc import Callable, Hashable, Iterator
from math import prod
from typing import TypeVar

from battleforge.core.dice import splitmix64
from battleforge.formulas.arithmetic import held
from battleforge.formulas.evaluation import Rolls, Scene
from battleforge.formulas.odds import Chances, Outcome, Work, merged, outcomes
from battleforge.formulas.scripts import OWNERS
from battleforge.formulas.tree import Program
from battleforge.tactics.rules.events import Struck
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.rules.resolving.scenes import Roles

K = TypeVar("K", bound=Hashable)
Condition = tuple[int, ...]  # a unit's health and shield, and then the other stats that are set

MOST_SAMPLES, LEAST_SAMPLES = 4_000, 20
# In the steps of `Work`, each about a die or a part of a formula.
SAMPLING_WORK, HIT_WORK, STRIKE_WORK = 1_000_000, 100, 40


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


Pair = tuple[Condition, Condition]


def after_strike(
    script: "CountedScript", ways: Chances[Pair], is_attackers: bool, work: Work
) -> Iterator[tuple[Pair, float]]:
    for pair, chance in ways.items():
        own, other = pair if is_attackers else pair[::-1]
        after = script.after(own, other) if own[0] and other[0] else {(own, other): 1.0}
        work.spend(len(after))
        for end, share in after.items():
            yield end if is_attackers else (end[1], end[0]), chance * share


class CountedScript:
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


def sampled(play: Callable[[int], tuple[K, Resolution]]) -> Chances[K]:
    """With fixed dice, so that the answer repeats, and with fewer samples where each is slow."""
    ends, work, size = list[K](), 0, 0
    while len(ends) < LEAST_SAMPLES or (len(ends) < MOST_SAMPLES and work < SAMPLING_WORK):
        end, result = play(splitmix64(0, len(ends)))
        size = size or max(len([*p.parts()]) for p in result.design._programs.by_path.values())
        strikes = sum(isinstance(event, Struck) for event in result.events)
        work += result.dice_used + (1 + strikes) * (size + STRIKE_WORK)
        ends.append(end)
    return merged((end, 1 / len(ends)) for end in ends)
