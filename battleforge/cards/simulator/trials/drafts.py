"""What each reward, upgrade and removal of a run saves in a fight."""

import numpy as np

from battleforge.cards.simulator.bots.buffers import REMOVING, TAKING, UPGRADING, Knowledge
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.layout import Array, Design
from battleforge.cards.simulator.runner import Player
from battleforge.cards.simulator.trials.fights import Trials, margins

PAIR_DOUBT = 40.0  # in fights


def with_drafts(trials: Trials, knows: Knowledge, fights: int, is_thorough: bool) -> Knowledge:
    """Each change to a deck is tried in so many fights. A thorough bot goes by them all."""
    design, options = trials.design, _options(trials.design)
    if not options or not trials.has_fights:
        return knows
    decks, cards = trials.decks(fights), len(design.cards)
    batch = trials.batch(decks, trials.groups(fights), 1 + len(options))
    for changed, option in zip(batch.decks.reshape(-1, fights, cards)[1:], options, strict=True):
        _change(design, changed, *option)
    trials.simulator.play(Player("greedy", knows, trials.usual_style, 2, 2), batch)
    usual, *others = margins(knows, batch).reshape(-1, fights)
    drafts, pairs = np.zeros((3, cards, fights)), np.zeros((cards, cards))
    for outcomes, (use, card) in zip(others, options, strict=True):
        drafts[use, card] = _gains(outcomes - usual, decks[:, card] > 0, use)
        if use == TAKING and is_thorough:
            pairs[card] = _slopes(decks, drafts[use, card])
    means = drafts.mean(axis=2, keepdims=True)
    # No run of luck makes anybody want a card that only does harm.
    drafts = means if is_thorough else np.where(means < 0, means, drafts)
    pairs = np.round((pairs + pairs.T) / 2, 6)
    return knows._replace(drafts=drafts, pairs=pairs, copies=decks.mean(axis=0))


def _options(design: Design) -> list[tuple[int, int]]:
    floors, owned = {*design.floors["kind"]}, np.flatnonzero(design.deck + design.rewards).tolist()
    options = [(TAKING, card) for card in np.flatnonzero(design.rewards).tolist()]
    if codes.REST_FLOOR in floors:
        options += [(UPGRADING, c) for c in owned if design.cards["upgrade"][c] != codes.NONE]
    return options + [(REMOVING, card) for card in owned] * (codes.REMOVE_FLOOR in floors)


def _change(design: Design, decks: Array, use: int, card: int) -> None:
    """A deck that has none to remove gains one, which tells the same the other way round."""
    has_it = decks[:, card] > 0
    if use == UPGRADING:
        decks[:, card] -= has_it
        decks[:, design.cards["upgrade"][card]] += has_it
    else:
        decks[:, card] += np.where(has_it & (use == REMOVING), -1, 1)


def _gains(changes: Array, has_it: Array, use: int) -> Array:
    if use == UPGRADING and has_it.any():
        return np.resize(changes[has_it], len(changes))
    return np.where(has_it | (use != REMOVING), changes, -changes)


def _slopes(decks: Array, gains: Array) -> Array:
    """How much the gain grows with each copy of each card in the deck."""
    spread = decks - decks.mean(axis=0)
    return np.asarray(spread.T @ (gains - gains.mean()) / ((spread**2).sum(axis=0) + PAIR_DOUBT))
