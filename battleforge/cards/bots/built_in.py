"""The built-in bots. Each returns the actions that it will take before it looks again."""

import math
from functools import lru_cache
from random import Random
from typing import NamedTuple

from battleforge.cards.bots.evaluation import FAR_OFF, lead, outlook
from battleforge.cards.bots.turns import Turn, plays
from battleforge.cards.model.encounter import HERO
from battleforge.cards.rules.actions import Action, End, Play
from battleforge.cards.rules.combat import REMEMBERED, enemy_turn
from battleforge.cards.rules.match import Fight
from battleforge.cards.rules.matchup import Kit
from battleforge.core.dice import new_seed
from battleforge.core.protocols import BuiltIn

WIDEST = 24  # runs of plays kept at each length, since a large hand has millions
CANDIDATES = 3
FUTURES = 16
ROUNDS_AHEAD = 3
SURE = 1e6  # the score of a win; a defeat has minus this
SHARPNESS = 3  # turns a lead into something like a chance of winning

Plan = tuple[Action, ...]


class Line(NamedTuple):
    score: float
    plan: Plan


def random_plan(fight: Fight, rng: Random) -> Plan:
    return (rng.choice(fight.legal_actions()),)


def greedy_plan(fight: Fight, rng: Random) -> Plan:
    lines = _lines_of(fight)
    return rng.choice([line.plan for line in lines if line.score == lines[0].score])


def search_plan(fight: Fight, rng: Random) -> Plan:
    """Tries its best few plans on the same imagined futures, which `greedy` plays on."""
    lines = list(_lines_of(fight))
    rng.shuffle(lines)
    lines = sorted(lines, key=lambda line: -line.score)[:CANDIDATES]
    if len(lines) == 1 or lines[0].score >= SURE:
        return lines[0].plan
    futures = [fight._reseeded(new_seed(rng)) for _ in range(FUTURES)]
    return max(
        (line.plan for line in lines),
        key=lambda plan: sum(_prospects(future, plan, rng) for future in futures),
    )


BOTS = {
    "random": BuiltIn(1, random_plan),
    "greedy": BuiltIn(1, greedy_plan),
    "search": BuiltIn(1, search_plan),
}


def _prospects(fight: Fight, plan: Plan, rng: Random) -> float:
    horizon = fight.round + ROUNDS_AHEAD
    while True:
        for action in plan:
            fight = fight.apply(action)
        if fight.is_over:
            return float(fight.winner == HERO)
        if fight.round >= horizon:
            return (1 + math.tanh(SHARPNESS / 2 * _lines_of(fight)[0].score)) / 2
        plan = greedy_plan(fight, rng)


def _lines_of(fight: Fight) -> tuple[Line, ...]:
    """From what a player can see, and nothing else."""
    turn = Turn(fight.hero, fight.enemy, fight.hand, fight.energy, fight.played)
    rounds_left = min(FAR_OFF, fight.design.max_rounds - fight.round)
    return _lines(fight.design._kit, turn, fight._intent_position, rounds_left)


@lru_cache(maxsize=REMEMBERED // 5)
def _lines(kit: Kit, start: Turn, intent: int, rounds_left: int) -> tuple[Line, ...]:
    """The best plans for a hand, best first. A plan stops at a draw, to see the new cards."""
    scores: dict[Plan, float] = {}
    runs: dict[Turn, tuple[tuple[str, ...], int]] = {start: ((), 0)}
    while runs:
        ranked = sorted(
            ((_score(kit, turn, runs[turn][1], intent, rounds_left), turn) for turn in runs),
            key=lambda pair: -pair[0],
        )[:WIDEST]
        longer: dict[Turn, tuple[tuple[str, ...], int]] = {}
        for score, turn in ranked:
            cards, drawn = runs[turn]
            plan = _plan(kit, cards, is_win=score >= SURE)
            if score >= SURE:
                return (Line(score, plan),)
            scores[plan] = max(score, scores.get(plan, -math.inf))
            for card, after, draws in plays(kit, turn):
                if after not in longer or (drawn and not draws):  # the order that draws sooner
                    longer[after] = (*cards, card), drawn + draws
        runs = longer
    lines = sorted((Line(score, plan) for plan, score in scores.items()), key=lambda x: -x.score)
    kept = lines[min(len(lines), CANDIDATES) - 1].score
    return tuple(line for line in lines if line.score >= kept)


def _plan(kit: Kit, cards: tuple[str, ...], is_win: bool) -> Plan:
    for count, card in enumerate(cards, 1):
        if not is_win and any(effect.type == "draw" for effect in kit.cards[card].effects):
            return tuple(map(Play, cards[:count]))
    return (*map(Play, cards), *([] if is_win else [End()]))


def _score(kit: Kit, turn: Turn, drawn: int, intent: int, rounds_left: int) -> float:
    if turn.enemy.health == 0:
        return SURE
    view = outlook(kit)
    affordable = min(drawn, turn.energy / view.card_cost) if view.card_cost else drawn
    credit = (affordable + 0.1 * drawn * (turn.energy > 0)) * view.card_damage
    enemy, hero, _, _ = enemy_turn(kit.actions[intent], turn.hero, turn.enemy)
    if hero.health == 0:
        return credit - SURE
    return lead(view, hero, enemy, rounds_left, credit)
