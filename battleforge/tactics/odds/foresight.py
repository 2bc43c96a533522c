"""What an action would do, for previews. Nothing here sees the dice that the match will roll."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from battleforge.core.dice import splitmix64
from battleforge.formulas.arithmetic import held
from battleforge.formulas.evaluation import Rolls
from battleforge.formulas.odds import Chances, TooManyOutcomesError, Work, merged, outcomes
from battleforge.formulas.tree import Program
from battleforge.tactics.model.limits import MAX_STRIKES
from battleforge.tactics.model.programs import reads_groups
from battleforge.tactics.odds.scripts import script_odds
from battleforge.tactics.rules.actions import Charge, Move, Run, Strike
from battleforge.tactics.rules.effects import Impact
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.narration import worth_telling
from battleforge.tactics.rules.play import arrive
from battleforge.tactics.rules.resolving.combat import play_strike, resolve
from battleforge.tactics.rules.resolving.exchange import combat_of, free_strike_by
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.rules.resolving.scenes import Roles, unit_entry
from battleforge.tactics.rules.turns import end_turn
from battleforge.tactics.rules.units import Unit

SAMPLES = 200  # few enough to follow the pointer


class Prospect(NamedTuple):
    """What dice may make of one unit, which is given as it is now."""

    unit: Unit
    health: Chances[int]
    stats: dict[str, Chances[int]]  # those that may change
    is_exact: bool


class Foreseen(NamedTuple):
    certain: list[Impact]
    prospects: list[Prospect]

    def mean_harm(self, unit_id: str) -> float:
        """To its health and shields, with all the poison to come."""
        own = [each for each in self.certain if each.unit.id == unit_id]
        harm: float = sum(each.amount + each.absorbed for each in own if each.is_damage)
        harm += sum(each.amount * (each.turns or 0) for each in own if each.effect == "poison")
        risks = (each for each in self.prospects if each.unit.id == unit_id)
        return harm + sum(each.unit.health - mean(each.health) for each in risks)


def mean(chances: Chances[int]) -> float:
    return sum(value * chance for value, chance in chances.items())


class _WithoutDice(Resolution):
    """It runs no script that rolls, and notes where it would have."""

    def __init__(self, match: Match) -> None:
        super().__init__(match, Rolls())
        self.skipped: list[tuple[Match, Program, Roles]] = []
        self.depends_on_skipped = False

    def run_script(self, script: Program, roles: Roles) -> None:
        if any(script is not other or roles == earlier for _, other, earlier in self.skipped):
            self.depends_on_skipped = True
        if script.has_dice:
            self.skipped.append((self.match, script, roles))
        else:
            super().run_script(script, roles)

    def _record(self, unit: Unit, impact: Impact) -> None:
        if _is_of_health(impact) and any(unit.id == roles.target for *_, roles in self.skipped):
            self.depends_on_skipped = True
        super()._record(unit, impact)


def after_travel(match: Match, way: Move | Run | Charge) -> Match:
    """Without free strikes, and without the triggers that roll dice."""
    state = _WithoutDice(match)
    arrive(state, way)
    return state.match


def turns_ahead(match: Match) -> Iterator[Match]:
    """The start of each later turn, and then the end, were nobody to act. It has other dice."""
    match = replace(match, seed=0, dice_rolled=0)
    while not match.is_over:
        match = end_turn(match)[0]
        yield match


def free_strikes(match: Match, way: Move | Run | Charge) -> list[Roles]:
    """Those that it would draw."""
    state, units = Resolution(match, Rolls()), match.units if match.design.catalog.combat else ()
    found = (free_strike_by(state, unit.id, way.unit, way.to) for unit in units)
    return [roles for roles in found if roles]


def free_strike_prospect(match: Match, roles: Roles) -> Prospect:
    """Of the mover, were this the only one."""
    return _counted(match, match, combat_of(Resolution(match)).strike, roles)


def strike_counts(match: Match, roles: Roles) -> Chances[int]:
    """How many strikes one side of an exchange may have. Empty if that is too much to count."""
    state = Resolution(match, Rolls())
    strikes = combat_of(state).strikes
    try:
        counts = outcomes(strikes, state.scene(strikes, roles), Work())
    except TooManyOutcomesError:
        return {}
    return merged((held(each.result, 0, MAX_STRIKES), p) for each, p in counts.items())


def foreseen(match: Match, action: Strike) -> Foreseen:
    """Of an ability, or of a standard attack or a shot that hits. For an exchange, ask its odds."""
    state = _WithoutDice(match)
    play_strike(state, action)
    hidden = match.design._programs.working_stats
    impacts = worth_telling(state.impacts, hidden)
    if not state.skipped:
        return Foreseen(impacts, [])
    if state.depends_on_skipped or _affect_each_other(state.skipped):
        prospects = _sampled(match, action)
    else:
        prospects = [_counted(match, *each) for each in state.skipped]
    unsure = {(each.unit.id, stat) for each in prospects for stat in ("health", *each.stats)}
    certain = [
        each
        for each in impacts
        if (each.unit.id, "health" if _is_of_health(each) else each.stat) not in unsure
    ]
    return Foreseen(certain, prospects)


def _is_of_health(impact: Impact) -> bool:
    return impact.is_damage or impact.is_healing


def _affect_each_other(runs: list[tuple[Match, Program, Roles]]) -> bool:
    """Whether one run of a script can change anything but its target, or what the next reads."""
    _, script, roles = runs[0]
    if any(owner == "unit" for owner, _ in script.stats_set):
        return True
    reads_others = reads_groups(script)
    changed = {"health", *(key for _, key in script.stats_set)}
    reads_changed = any(("unit", key) in script.stats_read for key in changed)
    is_own_target = any(each.target == roles.unit for *_, each in runs[:-1])
    return (len(runs) > 1 and reads_others) or (is_own_target and reads_changed)


def _counted(before: Match, match: Match, script: Program, roles: Roles) -> Prospect:
    odds, target = script_odds(match, script, roles), match.unit(str(roles.target))
    health = {target.health - lost: chance for lost, chance in odds.lost.items()}
    hidden = match.design._programs.working_stats
    stats = {key: values for key, values in odds.stats.items() if key not in hidden}
    return Prospect(before.unit(target.id), health, stats, odds.is_exact)


def _sampled(match: Match, action: Strike) -> list[Prospect]:
    runs = [resolve(match, action, Rolls(splitmix64(0, number))) for number in range(SAMPLES)]
    told = (worth_telling(run.impacts, match.design._programs.working_stats) for run in runs)
    impacts = [each for own in told for each in own if each.stat or _is_of_health(each)]
    prospects = []
    for unit in match.units:
        if own := [each for each in impacts if each.unit.id == unit.id]:
            ends = [unit_entry(match.design, run.units[unit.id]) for run in runs]
            stats = {
                key: merged((end[key], 1 / SAMPLES) for end in ends)
                for key in dict.fromkeys(["health", *(each.stat for each in own if each.stat)])
            }
            prospects.append(Prospect(unit, stats.pop("health"), stats, is_exact=False))
    return prospects
