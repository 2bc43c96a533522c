"""The definition of a run: what each floor does, and what carries on to the next."""

from typing import Any

from battleforge.cards.model.encounter import HERO
from battleforge.cards.model.run import CardRun, Floor, Gift
from battleforge.cards.rules import streams
from battleforge.cards.rules.actions import (
    Action,
    OfCard,
    Remove,
    Rest,
    RunAction,
    Skip,
    Take,
    Upgrade,
    as_run_action,
)
from battleforge.cards.rules.fighters import by_weight
from battleforge.cards.rules.match import Fight
from battleforge.cards.rules.narration import fighter_names
from battleforge.cards.rules.play import new_fight
from battleforge.cards.rules.rulebook import merged, without
from battleforge.cards.rules.run_match import RunMatch, Visit
from battleforge.core.dice import splitmix64
from battleforge.core.errors import IllegalActionError
from battleforge.core.frozen import FrozenDict
from battleforge.core.supplied import supplies
from battleforge.core.text.words import listed, spelt_as

CARDS_OFFERED = 3


@supplies(CardRun.start)
def start(design: CardRun, first: str | None = None, seed: int = 0) -> RunMatch:
    seed, book = design._checked_start(first, seed), design.encounter._rulebook
    lasting = FrozenDict({stat: book.hero[stat] for stat in book.rules.lasting})
    health = book.hero["health"]
    run = RunMatch(design, seed, book.deck, book.relics, health, health, lasting)
    return _next_floor(run, [])


@supplies(RunMatch.legal_actions)
def legal_actions(run: RunMatch) -> list[RunAction]:
    cards, kinds = run.design.encounter.cards, dict.fromkeys(run.deck)
    if run.is_over:
        return []
    if run.phase == "reward":
        return [*map(Take, run.offered), Skip()]
    if run.phase == "rest":
        return [Rest(), *(Upgrade(card) for card in kinds if cards[card].upgrade)]
    if run.phase == "remove":
        return [*map(Remove, kinds), Skip()]
    assert run.fight is not None
    return [*run.fight.legal_actions()]


@supplies(RunMatch.apply)
def apply(run: RunMatch, action: RunAction | str) -> RunMatch:
    action, words = as_run_action(action), list[str]()
    if run.is_over:
        raise IllegalActionError(f"Cannot {action}. The run is over.")
    if run.fight and run.phase == "fight" and isinstance(action, Action):
        fight = run.fight.apply(action)
        action, words = fight.history[-1], [fight.log[-1]]
        after = _with_fight(run, fight, words)
    else:
        if isinstance(action, Take | Upgrade | Remove):
            action = action.of(spelt_as(action.card, run.design.encounter.cards))
        if action not in (legal := run.legal_actions()):
            options = listed((repr(str(each)) for each in legal), "or")
            raise IllegalActionError(f"Cannot {action}. On floor {run.floor}, you may {options}.")
        after = _between_fights(run, action, words)
    return after._with(history=(*run.history, action), log=(*run.log, " ".join(words)))


def rest_gain(run: RunMatch) -> int:
    """The health that resting on this floor would give."""
    return min(run.full_health - run.health, run.full_health * (_floor(run).rest or 0) // 100)


def _floor(run: RunMatch) -> Floor:
    return run.design.floors[run.floor - 1]


def _bits(run: RunMatch, purpose: int) -> int:
    return splitmix64(run.seed ^ streams.FLOORS, run.floor * streams.DRAWS_A_FLOOR + purpose)


def _noting(run: RunMatch, **changes: Any) -> RunMatch:
    visit = run.visits[-1]._replace(health=run.health, **changes)
    return run._with(visits=(*run.visits[:-1], visit))


def _between_fights(run: RunMatch, action: RunAction, words: list[str]) -> RunMatch:
    book, deck = run.design.encounter._rulebook, run.deck
    if isinstance(action, OfCard):
        rule = book.cards[action.card]
        deck = merged(deck, (rule.id,)) if isinstance(action, Take) else without(deck, rule.id)
        words.append(f"{book.hero_name} {action.kind}s {rule.name}.")
        if isinstance(action, Upgrade):
            deck = merged(deck, (str(rule.card.upgrade),))
        run = _noting(run._with(deck=deck), cards=(*run.visits[-1].cards, rule.id))
    elif isinstance(action, Rest):
        words.append(f"{book.hero_name} rests, and gains {rest_gain(run)} health.")
        run = _noting(run._with(health=run.health + rest_gain(run)))
    else:
        words.append(f"{book.hero_name} {'takes' if run.phase == 'reward' else 'removes'} no card.")
    if run.phase == "remove" and run.removals > 1:
        return run._with(removals=run.removals - 1)
    return _next_floor(run, words)


def _next_floor(run: RunMatch, words: list[str]) -> RunMatch:
    if run.floor == len(run.design.floors):
        words.append("That was the last floor.")
        return run._with(winner=HERO, reason="finished")
    floor, visit = run.design.floors[run.floor], Visit(run.health, run.health)
    run = run._with(floor=run.floor + 1, phase=floor.kind, removals=floor.remove or 0)
    run = run._with(visits=(*run.visits, visit))
    if floor.fight is None:
        return run
    before = next((each.group for each in reversed(run.visits) if each.group), None)
    pool, encounter = run.design.pools[floor.fight], run.design.encounter
    groups = [group for group in pool if group != before] or pool
    group = groups[_bits(run, streams.GROUP) % len(groups)]
    health = {"health": run.health, "full_health": run.full_health}
    hero, seed = (
        {**encounter._rulebook.hero, **run.lasting, **health},
        _bits(run, streams.FIGHT_SEED),
    )
    fight = new_fight(encounter, seed >> 16, hero, run.deck, run.relics, group, run._tally)
    names = fighter_names(encounter, [*map(dict, fight._fighters)])[1:]
    words.append(f"Floor {run.floor}: a fight against {listed(names)}.")
    return _with_fight(_noting(run, group=group), fight._with(_is_in_run=True), words)


def _with_fight(run: RunMatch, fight: Fight, words: list[str]) -> RunMatch:
    hero = fight._fighters[0]
    run = run._with(fight=fight, health=hero["health"], full_health=hero["full_health"])
    run = _noting(run, rounds=fight.round)._with(_tally=fight._tally)
    if not fight.is_over:
        return run
    run = run._with(lasting=FrozenDict({stat: hero[stat] for stat in run.lasting}))
    if fight.winner != HERO:
        return run._with(winner=fight.winner, reason=fight.reason)
    return _next_floor(run, words) if run.floor == len(run.design.floors) else _reward(run, words)


def _reward(run: RunMatch, words: list[str]) -> RunMatch:
    gift = run.design._gift
    gift = gift if gift and gift.floor_for(run.seed) == run.floor else Gift(run.floor)
    wanted = run.design.relics if gift.relics is None else gift.relics
    gained = [relic for relic in wanted if relic not in run.relics]
    if gift.relics is None and gained:
        gained = [gained[_bits(run, streams.RELIC) % len(gained)]] * _floor(run).relic
    for relic in gained:
        encounter = run.design.encounter
        name = encounter.relics[relic].name or relic
        words.append(f"{encounter._rulebook.hero_name} gains the relic {name}.")
        run = _noting(run._with(relics=(*run.relics, relic)), relic=relic)
    if gift.cards is not None:
        return _next_floor(run._with(deck=merged(run.deck, gift.cards)), words)
    weights, offered = run.design._offered, list[str]()
    while weights and len(offered) < CARDS_OFFERED:
        position = by_weight([*weights.values()], _bits(run, streams.OFFER + len(offered)))
        offered.append([*weights][position or 0])
        del weights[offered[-1]]
    if not offered:
        return _next_floor(run, words)
    return _noting(run._with(phase="reward"), offered=tuple(offered))
