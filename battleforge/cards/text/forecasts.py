"""What a card or the end of the turn would do, found by trying it on the rules.

A trial has a seed of its own, so that nothing found here can give away the luck to come.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from battleforge.cards.model.effects import CARD_EFFECTS
from battleforge.cards.model.limits import MAX_TIMES
from battleforge.cards.model.programs import PILES
from battleforge.cards.rules import effects, turns
from battleforge.cards.rules.fighters import Attack
from battleforge.cards.rules.match import Fight
from battleforge.cards.rules.rulebook import EffectRule, Term
from battleforge.cards.rules.table import HERO_PLACE, Act, Steps, Table
from battleforge.formulas import odds
from battleforge.formulas.arithmetic import held
from battleforge.formulas.evaluation import Rolls

# Trials where luck has a say. Most dice have a number of sides that divides these.
EFFECT_TRIALS, LOSS_TRIALS = 12, 60
MOST_STEPS = 2_000  # for one forecast, so that pointing at a card never stalls the table

Watched = tuple[int, EffectRule]  # with the place of who does it
_AS_IT_IS = ("damage", "lose_hp", "energy", "draw", *CARD_EFFECTS)


class Forecast(NamedTuple):
    """Of one effect on one fighter. Damage is before block."""

    chance: float = 1  # that its `when` holds
    times: float = 1
    amounts: tuple[float, ...] = ()  # each time in turn. Empty if they cannot be counted
    is_mean: bool = False
    is_times_mean: bool = False


Forecasts = tuple[tuple[Forecast, ...], ...]  # by effect, and then by fighter reached


class Loss(NamedTuple):
    """The health that the hero would lose before their next move, if the turn ended now."""

    mean: float
    is_certain: bool
    fatal: float  # the share of trials


@dataclass
class _EvenRolls(Rolls):
    """Over all the samples, each face of each die comes up as often as it should."""

    samples: int = 1

    def roll(self, sides: int) -> int:
        self.rolled += 1
        return (2 * _order(self.rolled, self.samples)[self.seed] + 1) * sides // (
            2 * self.samples
        ) + 1


@lru_cache(maxsize=1_024)
def _order(die: int, samples: int) -> list[int]:
    return Random(die).sample(range(samples), samples)


class _Trial(Table):
    """It notices when what happens begins to depend on luck."""

    def __init__(
        self, fight: Fight, sample: int = 0, samples: int = 1, watched: Sequence[Watched] = ()
    ) -> None:
        super().__init__(fight)
        self.seed, self.drawn, self.rolls = sample, 0, _EvenRolls(sample, 0, samples)
        self._watched, self._known = watched, len(self.fighters)
        self._has_looked = False  # at a card that was drawn, or at a newcomer's health
        self.found: dict[Watched, tuple[Forecast, ...]] = {}
        self.is_found_by_luck = False
        self.steps = 0

    @property
    def is_lucky(self) -> bool:
        is_hurt = any(each["health"] != each["full_health"] for each in self._newcomers())
        return bool(self.rolls.rolled) or self._has_looked or is_hurt

    def _newcomers(self) -> list[dict[str, Any]]:
        """Those whose health was rolled."""
        written, come = self.design.enemies, self.fighters[self._known :]
        return [each for each in come if isinstance(written[each["id"]].health, tuple)]

    def value(self, term: Term, act: Act, **names: Any) -> int:
        self.steps += 1
        self._look_at(term)
        return super().value(term, act, **names)

    def _look_at(self, term: Term) -> None:
        if isinstance(term, int):
            return
        hidden = {*PILES, *["card"] * bool(self.book.triggers["draw"])}
        self._has_looked |= bool(self.drawn and term.names_read & hidden)
        if any(key in ("health", "full_health") for _, key in term.stats_read):
            self._has_looked |= bool(self._newcomers())

    def before(self, rule: EffectRule, act: Act) -> None:
        if (act.unit, rule) in self._watched:
            self.measure(rule, act)
        self._has_looked |= bool(self.drawn) and rule.effect.source is not None
        if rule.effect.type == "draw" and not self.is_playing:  # the hand may yet be cleared
            self._has_looked |= any(c.fleeting or c.retain for c in self.design.cards.values())

    def measure(self, rule: EffectRule, act: Act) -> None:
        self.found[act.unit, rule] = (Forecast(0.5),)  # which leaves all of it as it is written
        with suppress(odds.TooManyOutcomesError):
            self.found[act.unit, rule] = tuple(self._forecasts(rule, act))
        self.is_found_by_luck |= self.is_lucky

    def _copy(self) -> "_Trial":
        copy = _Trial(self.fight())
        copy.in_play = self.in_play
        return copy

    def _chances(self, term: Term, act: Act) -> dict[int, float]:
        self._look_at(term)
        if isinstance(term, int) or not term.has_dice:
            return {self.value(term, act): 1}
        found = odds.outcomes(term, self.scene(term.names_read, act), odds.Work(30 * MOST_STEPS))
        return odds.merged((each.result, chance) for each, chance in found.items())

    def _forecasts(self, rule: EffectRule, act: Act) -> Iterator[Forecast]:
        holds = self._chances(rule.when, act)
        chance = 1 if all(holds) else sum(share for value, share in holds.items() if value)
        reaches, shared = rule.effect.reaches or "self", self._copy()
        group = (self.friends if "friend" in reaches else self.enemies)(act.unit)
        places = {"target": [act.target], "self": [act.unit]}.get(reaches, group or [act.target])
        attack = Attack(shared, act.unit)
        for place in places:
            seen = act if reaches == "self" else act._replace(target=place)
            counts = self._chances(rule.times, act if "random" in reaches else seen)
            times = sum(held(count, 0, MAX_TIMES) * share for count, share in counts.items())
            values, repeats = self._chances(rule.value, seen), max(1, math.ceil(times))
            if len(values) * repeats > MOST_STEPS // 4:
                raise odds.TooManyOutcomesError
            if rule.effect.type in ("script", "summon"):
                amounts: Sequence[float] = ()
            elif not _has_dice(rule.value) and "random" not in reaches:
                amounts = [shared._amount(rule, seen, place, attack) for _ in range(repeats)]
            else:
                amounts = self._mean_amounts(rule, seen, place, values, repeats)
            self.steps += len(values) * repeats
            is_mean = len(values) > 1 or (shared.is_lucky and len({*amounts}) > 1)
            yield Forecast(chance, times, tuple(amounts), is_mean, len(counts) > 1)

    def _mean_amounts(
        self, rule: EffectRule, act: Act, place: int, values: dict[int, float], repeats: int
    ) -> list[float]:
        means = [0.0] * repeats
        for value, share in values.items():
            copy, fixed = self._copy(), replace(rule, value=value)
            attack = Attack(copy, act.unit)
            for time in range(repeats):
                means[time] += share * copy._amount(fixed, act, place, attack)
        return [round(mean, 9) for mean in means]

    def _amount(self, rule: EffectRule, act: Act, place: int, attack: Attack) -> int:
        """Of one time, which it also carries out, since that may change the next."""
        kind, fighter = rule.effect.type, self.fighters[place]
        was, amount = dict(fighter), self.count(rule.value, act)
        if kind == "hit":
            amount = attack.damage(amount, act._replace(target=place))
            fighter.update(was)
        if kind == "draw" and act.unit != HERO_PLACE:
            turns.run_steps(effects.draw(self, amount))
            return self.story.drawn
        if rule.effect.reaches is None or not self.is_alive(place):
            return amount if kind == "hit" or kind in _AS_IT_IS else self.value(rule.value, act)
        turns.run_steps(effects.affect(self, rule, act, place, attack))
        stat = rule.effect.stat or ("health" if kind == "heal" else kind)
        return amount if kind == "hit" or kind in _AS_IT_IS else int(fighter[stat] - was[stat])


def _has_dice(term: Term) -> bool:
    return not isinstance(term, int) and term.has_dice


def _trials(
    fight: Fight, action: Callable[[Table], Steps], watched: Sequence[Watched] | None = None
) -> list[_Trial]:
    """Only one, unless luck has a say in the effects that are watched, or else in the whole."""
    trials, samples = list[_Trial](), LOSS_TRIALS if watched is None else EFFECT_TRIALS
    while not trials or (
        (trials[0].is_lucky if watched is None else trials[0].is_found_by_luck)
        and len(trials) < samples
        and sum(trial.steps for trial in trials) < MOST_STEPS
    ):
        trials.append(trial := _Trial(fight, len(trials), samples, watched or ()))
        turns.carry_out(trial, action(trial))
    return trials


def _pooled(samples: list[tuple[Forecast, ...]]) -> tuple[Forecast, ...]:
    if len({*samples}) == 1:
        return samples[0]
    every = [each for sample in samples for each in sample]
    means = [fmean(each.amounts) for each in every if each.amounts]
    chance, times = (fmean(getattr(each, key) for each in every) for key in ("chance", "times"))
    is_mean = len({*means}) > 1 or any(each.is_mean for each in every)
    is_times_mean = any(each.is_times_mean or each.times != times for each in every)
    return (Forecast(chance, times, (fmean(means),) if means else (), is_mean, is_times_mean),)


def _found(trials: list[_Trial], rules: Sequence[EffectRule], act: Act, rest: _Trial) -> Forecasts:
    """An effect that was never reached is measured on the `rest`."""
    forecasts = []
    for rule in rules:
        key = act.unit, rule
        if not (samples := [trial.found[key] for trial in trials if key in trial.found]):
            rest.measure(rule, act)
        forecasts.append(_pooled(samples) if samples else rest.found[key])
    return tuple(forecasts)


@lru_cache(maxsize=256)
def card_forecasts(fight: Fight, card: str, target: int) -> Forecasts:
    """Of a card in the hand, if it were played next, whatever it costs."""
    book, act = fight.design._rulebook, Act(HERO_PLACE, target, card, is_card=True)
    rule = book.cards[card]
    act = act._replace(paid=Table(fight).count(rule.cost, act))
    trials = _trials(
        fight._with(energy=max(fight.energy, act.paid)),
        lambda table: turns.play_card(table, card, target),
        [(HERO_PLACE, each) for each in rule.effects],
    )
    return _found(trials, rule.effects, act, trials[0])


@lru_cache(maxsize=16)
def intent_forecasts(fight: Fight) -> dict[int, Forecasts]:
    """By place, if the turn ended now. So each counts what the enemies before it would do."""
    fight, book = fight._with(choice=None), fight.design._rulebook
    actions = {
        each.place: book.enemies[each.id].actions[action]
        for each in fight.enemies
        if each.health and (action := fight._plans[each.place].action) is not None
    }
    watched = [(place, rule) for place, rules in actions.items() for rule in rules]
    trials = _trials(fight, turns.end_turn, watched)
    now = _Trial(fight) if trials[0].is_alive(HERO_PLACE) else trials[0]
    return {at: _found(trials, rules, now.usual_act(at), now) for at, rules in actions.items()}


@lru_cache(maxsize=16)
def loss(fight: Fight) -> Loss:
    trials = _trials(fight._with(choice=None), turns.end_turn)
    left = [trial.fighters[HERO_PLACE]["health"] for trial in trials]
    return Loss(fight.hero.health - fmean(left), not trials[0].is_lucky, left.count(0) / len(left))


@lru_cache(maxsize=16)
def certain_story(fight: Fight, card: str, target: int) -> str | None:
    """What the log would say of a card that can be played, unless luck has a say in it."""
    trial = _Trial(fight)
    turns.carry_out(trial, turns.play_card(trial, card, target))
    return None if trial.is_lucky or trial.choice else trial.story.text()
