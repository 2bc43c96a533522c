"""The built-in bots. Each returns the actions that it will take before it looks again."""

import math
from functools import lru_cache
from random import Random
from typing import NamedTuple

from battleforge.cards.bots.evaluation import LIMIT_HORIZON, advantage, averages_of
from battleforge.cards.bots.turns import Turn, plays
from battleforge.cards.model.encounter import HERO
from battleforge.cards.rules.actions import Action, End, Play
from battleforge.cards.rules.combat import CACHE_SIZE, enemy_turn
from battleforge.cards.rules.match import Fight
from battleforge.cards.rules.matchup import Matchup
from battleforge.core.dice import new_seed
from battleforge.core.protocols import RANDOM_BOT, BuiltIn

BEAM_WIDTH = 24  # runs of plays kept at each length, since a large hand has millions
CANDIDATES = 3
ROLLOUTS = 16
ROUNDS_AHEAD = 3
WIN_SCORE = 1e6  # the score of a win; a defeat has minus this
SHARPNESS = 3  # turns an advantage into something like a chance of winning

Plan = tuple[Action, ...]


class ScoredPlan(NamedTuple):
    plan: Plan
    score: float


def greedy_plan(fight: Fight, rng: Random) -> Plan:
    ranking = _best_plans_in(fight)
    return rng.choice([each.plan for each in ranking if each.score == ranking[0].score])


def search_plan(fight: Fight, rng: Random) -> Plan:
    """Tries its best few plans on the same random seeds, with `greedy` playing on."""
    ranking = list(_best_plans_in(fight))
    rng.shuffle(ranking)
    ranking = sorted(ranking, key=lambda each: -each.score)[:CANDIDATES]
    if len(ranking) == 1 or ranking[0].score >= WIN_SCORE:
        return ranking[0].plan
    reseeded = [fight._reseeded(new_seed(rng)) for _ in range(ROLLOUTS)]
    return max(
        (each.plan for each in ranking),
        key=lambda plan: sum(_rollout(start, plan, rng) for start in reseeded),
    )


BOTS = {
    "random": RANDOM_BOT,
    "greedy": BuiltIn(1, greedy_plan),
    "search": BuiltIn(1, search_plan),
}


def _rollout(fight: Fight, plan: Plan, rng: Random) -> float:
    horizon = fight.round + ROUNDS_AHEAD
    while True:
        for action in plan:
            fight = fight.apply(action)
        if fight.is_over:
            return float(fight.winner == HERO)
        if fight.round >= horizon:
            return (1 + math.tanh(SHARPNESS / 2 * _best_plans_in(fight)[0].score)) / 2
        plan = greedy_plan(fight, rng)


def _best_plans_in(fight: Fight) -> tuple[ScoredPlan, ...]:
    """From what a player can see, and nothing else."""
    turn = Turn(fight.hero, fight.enemy, fight.hand, fight.energy, fight.played)
    rounds_left = min(LIMIT_HORIZON, fight.design.max_rounds - fight.round)
    return _best_plans(fight.design._matchup, turn, fight._intent_position, rounds_left)


@lru_cache(maxsize=CACHE_SIZE // 5)
def _best_plans(
    matchup: Matchup, start: Turn, intent: int, rounds_left: int
) -> tuple[ScoredPlan, ...]:
    """The best plans for a hand, best first. A plan stops at a draw, to see the new cards."""
    scores: dict[Plan, float] = {}
    runs: dict[Turn, tuple[tuple[str, ...], int]] = {start: ((), 0)}
    while runs:
        ranked = sorted(
            ((_score(matchup, turn, runs[turn][1], intent, rounds_left), turn) for turn in runs),
            key=lambda pair: -pair[0],
        )[:BEAM_WIDTH]
        longer: dict[Turn, tuple[tuple[str, ...], int]] = {}
        for score, turn in ranked:
            cards, drawn = runs[turn]
            plan = _plan(matchup, cards, is_win=score >= WIN_SCORE)
            if score >= WIN_SCORE:
                return (ScoredPlan(plan, score),)
            scores[plan] = max(score, scores.get(plan, -math.inf))
            for card, after, draws in plays(matchup, turn):
                if after not in longer or (drawn and not draws):  # the order that draws sooner
                    longer[after] = (*cards, card), drawn + draws
        runs = longer
    ranking = sorted(map(ScoredPlan._make, scores.items()), key=lambda each: -each.score)
    kept = ranking[min(len(ranking), CANDIDATES) - 1].score
    return tuple(each for each in ranking if each.score >= kept)


def _plan(matchup: Matchup, cards: tuple[str, ...], is_win: bool) -> Plan:
    for count, card in enumerate(cards, 1):
        if not is_win and any(effect.type == "draw" for effect in matchup.cards[card].effects):
            return tuple(map(Play, cards[:count]))
    return (*map(Play, cards), *([] if is_win else [End()]))


def _score(matchup: Matchup, turn: Turn, drawn: int, intent: int, rounds_left: int) -> float:
    if turn.enemy.health == 0:
        return WIN_SCORE
    averages = averages_of(matchup)
    affordable = min(drawn, turn.energy / averages.card_cost) if averages.card_cost else drawn
    credit = (affordable + 0.1 * drawn * (turn.energy > 0)) * averages.card_damage
    enemy, hero, _, _ = enemy_turn(matchup.actions[intent], turn.hero, turn.enemy)
    if hero.health == 0:
        return credit - WIN_SCORE
    return advantage(averages, hero, enemy, rounds_left, credit)
