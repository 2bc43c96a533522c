"""What enemies, statuses and cards come to in a fight, and how much blocking pays."""

from itertools import product

import numpy as np

from battleforge.cards.simulator.bots import buffers
from battleforge.cards.simulator.bots.buffers import MEASURED_ROUNDS, Knowledge, Styles
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.encoder import Encoding
from battleforge.cards.simulator.encoding.layout import Array
from battleforge.cards.simulator.playout import Batch
from battleforge.cards.simulator.runner import Player
from battleforge.cards.simulator.styles import changing_columns
from battleforge.cards.simulator.trials.fights import Trials, alone, margins

FIGHTS = 24  # for each measure
LEVELS = (1, 3)  # times the usual gain of a status
LEAST_THREAT = 0.1  # of the usual enemy's, so that a harmless one is still worth defeating
PROMISED_DAMAGE = 0.7  # of what a status would deal, since damage now is sure
HASTES, HASTE_FIGHTS = (1.0, 0.7, 1.4, 0.45, 0.25), 192
HASTE_DOUBT = 1.5  # in standard errors


def first_guess(trials: Trials) -> Knowledge:
    """Enough to attack by."""
    cards, rounds = len(trials.design.cards), MEASURED_ROUNDS + 1
    columns = changing_columns(trials.encoding)
    return Knowledge(
        pace=trials.most_enemy_health / 3,
        threat=np.tile(np.arange(rounds, dtype=float), (len(trials.design.enemies), 1)),
        columns=np.array(columns, np.int64),
        amounts=np.array([_usual_gain(trials.encoding, each) for each in columns], np.float64),
        stats=np.zeros((2, len(columns), 2, 1 + len(LEVELS), rounds)),
        gains=np.zeros(cards),
        costs=np.ones(cards),
        by_gain=np.arange(cards),
        quality=np.zeros(cards),
        drafts=np.zeros((3, cards, 1)),
        pairs=np.zeros((cards, cards)),
        copies=np.zeros(cards),
    )


def _usual_gain(encoding: Encoding, column: int) -> int:
    """The middle one of the plain numbers that effects give."""
    stat = encoding.columns[column]
    if isinstance(encoding.encounter.stats.fighter.get(stat), bool):
        return 1
    effects = (each for each in encoding.in_play.effects if (each.stat or each.type) == stat)
    given = sorted(each.value for each in effects if isinstance(each.value, int) and each.value)
    return given[len(given) // 2] if given else 1


def measured(trials: Trials) -> Knowledge:
    """The pace and the cards are measured again once the bot knows to use statuses."""
    knows = first_guess(trials)
    for measure in (_race, _cards, _stats, _race, _cards) * trials.has_fights:
        knows = measure(trials, knows)
    return knows


def _totals(trials: Trials, knows: Knowledge, batch: Batch, ignoring: list[int]) -> Array:
    """`[copy, the enemies' loss or the hero's, rounds]`, for a bot that ignores these weights."""
    general = trials.usual_style.general.copy()
    general[:, [buffers.URGENCY, *ignoring]] = 0
    style = trials.usual_style._replace(general=general)
    trials.simulator.play(Player("greedy", knows, style, width=2, finalists=2), batch)
    by_round = batch.by_round.reshape(-1, FIGHTS, MEASURED_ROUNDS, 2).mean(axis=1)
    return np.pad(by_round.cumsum(axis=1), ((0, 0), (1, 0), (0, 0))).swapaxes(1, 2)


def _race(trials: Trials, knows: Knowledge) -> Knowledge:
    """From a hero who only attacks, against each enemy alone."""
    kinds = len(trials.design.enemies)
    batch = trials.timed_batch(alone(np.zeros(FIGHTS, int)), kinds)
    batch.groups[:, 0] = np.repeat(np.arange(kinds), FIGHTS)
    totals = _totals(trials, knows, batch, [buffers.OWN_HEALTH, buffers.QUALITY])
    dealt, each_round = totals[:, 0], np.diff(totals[:, 1])
    each_round = np.maximum(each_round, LEAST_THREAT * max(1.0, each_round.mean()))
    # Rounds differ by the enemy's pattern, and a fight may be anywhere in that. So fit a line.
    rounds = np.arange(MEASURED_ROUNDS) - (MEASURED_ROUNDS - 1) / 2
    mean = each_round.mean(axis=1, keepdims=True)
    growth = (each_round * rounds).sum(axis=1, keepdims=True) / (rounds**2).sum()
    fitted = mean + np.clip(growth, 0, mean / 4) * rounds
    pace = max(dealt[:, -1].mean() / MEASURED_ROUNDS, trials.most_enemy_health / 50)
    return knows._replace(pace=float(pace), threat=np.pad(fitted.cumsum(axis=1), ((0, 0), (1, 0))))


def _stats(trials: Trials, knows: Knowledge) -> Knowledge:
    """From fights that begin with each status on the hero, or on one enemy."""
    stats, kinds = knows.stats.copy(), np.arange(FIGHTS) % len(trials.design.enemies)
    tried = [*product(range(len(knows.columns)), range(len(LEVELS)))]
    for side, groups in enumerate((trials.groups(FIGHTS), alone(kinds)) if tried else ()):
        batch = trials.timed_batch(groups, 1 + len(tried))
        for fights, (stat, level) in zip(batch.trials.reshape(-1, FIGHTS)[1:], tried, strict=True):
            fights["side"], fights["column"] = side, knows.columns[stat]
            fights["amount"] = knows.amounts[stat] * LEVELS[level]
        usual, *others = _totals(trials, knows, batch, [])
        for totals, (stat, level) in zip(others, tried, strict=True):
            stats[side, stat, :, 1 + level] = (totals - usual) * [[PROMISED_DAMAGE], [-1]]
    return knows._replace(stats=stats)


def _cards(trials: Trials, knows: Knowledge) -> Knowledge:
    """From the first plays that the bot considers, in decks that share out every card."""
    design, cards = trials.design, len(trials.design.cards)
    decks = trials.decks(max(2 * FIGHTS, cards))
    decks[np.arange(cards), np.arange(cards)] += decks.sum(axis=0) == 0
    batch, copies = trials.batch(decks, trials.groups(len(decks)), 1), decks.sum(axis=0)
    tries, gains, costs = trials.simulator.play(
        Player("greedy", knows, trials.usual_style), batch
    ).T
    gains, costs = np.maximum(0, gains / np.maximum(1, tries)), costs / np.maximum(1, tries)
    # A turn is short of cards and of energy, so a card is set against the usual for both.
    # With `@`, the last digit would differ between processors, and break ties differently.
    per_energy = (gains * copies).sum() / max(1, (costs * copies).sum())
    surplus = np.maximum(gains - per_energy * costs / 2, 0)
    comes_back = design.cards["goes_to"] == codes.DISCARD_PILE
    usual = np.average(surplus, weights=copies * comes_back + 1e-9)
    return knows._replace(
        gains=gains,
        costs=costs,
        by_gain=np.argsort(-gains / (costs + 0.01), kind="stable"),
        quality=(surplus - usual) * comes_back * design.hand_size / 2,
    )


def best_haste(trials: Trials, knows: Knowledge) -> float:
    """How much to make of the enemies' threat, and so whether to attack or to block."""
    if not trials.has_fights:
        return HASTES[0]
    batch = trials.batch(trials.decks(HASTE_FIGHTS), trials.groups(HASTE_FIGHTS), len(HASTES))
    styles = Styles(*(np.repeat(each, len(batch.seeds), axis=0) for each in trials.usual_style))
    styles.general[:, buffers.THREAT] *= np.repeat(HASTES, HASTE_FIGHTS)
    trials.simulator.play(Player("greedy", knows, styles), batch)
    won = batch.results["winner"] == codes.HERO
    outcomes = (margins(knows, batch) + won * trials.hero_health).reshape(len(HASTES), -1)
    behind = outcomes[np.round(outcomes.mean(axis=1), 6).argmax()] - outcomes
    # Those that luck cannot tell apart are blended, or a small patch could flip the choice.
    luck = np.maximum(behind.std(axis=1) / np.sqrt(HASTE_FIGHTS), 1e-6)
    weights = np.exp(-behind.mean(axis=1) / (HASTE_DOUBT * luck))
    return round(float(np.exp(np.average(np.log(HASTES), weights=weights))), 3)
