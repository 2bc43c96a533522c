"""`expert`'s table: how fights went from the start of a round, in its own practice.

A position has two entries. One is for just these piles, and the other for any piles, so that it
can stand in until the first has been visited often. Unvisited positions look good, and get tried.
"""

import numpy as np

from battleforge.cards.simulator.bots.buffers import Bot
from battleforge.cards.simulator.bots.evaluation import result_of
from battleforge.cards.simulator.encoding.layout import FIRST_OF_POSITION, Array, Record
from battleforge.cards.simulator.rules.table import is_over, words_in_use
from battleforge.compiler.jit import compiled, inlined
from battleforge.formulas.machine.memo import entry_for, mixed

ROUGH_DOUBT, EXACT_DOUBT = 1.0, 3.0  # the visits at which an entry counts for a half
RECENCY = 3.0  # 1 would count each visit alike, though the later ones were better played
TRUST_IN_TABLE = 0.6  # against how this one fight went on


@inlined
def _hashed(key: int, words: Array, first: int, end: int) -> int:
    for position in range(first, end - 1, 2):
        key = mixed(key, (np.int64(words[position]) << 32) + words[position + 1])
    return mixed(key, words[end - 1] if end > first else 0) | 1 << 62


@inlined
def _keys(bot: Bot) -> tuple[int, int]:
    """The exact one, and the rough one."""
    game = bot.game
    rough = _hashed(game.status[0].round, game.words, game.first_cell, words_in_use(game))
    exact = _hashed(rough, game.words, FIRST_OF_POSITION, game.first_cell)
    return _hashed(exact, game.on_top, 0, game.status[0].on_top), rough


@inlined
def _blended(entry: Record, key: int, otherwise: float, doubt: float) -> tuple[float, int]:
    visits = entry.visits * (entry.key == key)
    return (visits * entry.value + doubt * otherwise) / (visits + doubt), visits


@compiled
def _value(bot: Bot, exact: int, rough: int) -> tuple[float, int]:
    hope = 1.0 if bot.mind[0].is_practising else 0.0
    value, _ = _blended(entry_for(bot.table, rough), rough, hope, ROUGH_DOUBT)
    return _blended(entry_for(bot.table, exact), exact, value, EXACT_DOUBT)


@compiled
def practised_value(bot: Bot) -> tuple[float, int]:
    """Of the position between rounds, with its visits."""
    if is_over(bot.game):
        return result_of(bot), 1 << 30
    exact, rough = _keys(bot)
    return _value(bot, exact, rough)


@compiled
def note_round(bot: Bot) -> None:
    mind = bot.mind[0]
    if mind.noted:
        bot.notes[mind.noted - 1].regret = mind.regret
    if not is_over(bot.game):
        note = bot.notes[mind.noted]
        note.exact, note.rough = _keys(bot)
        note.regret, mind.noted = 0.0, mind.noted + 1


@compiled
def learn_from_fight(bot: Bot) -> None:
    """From its end backwards, as if the best plan had been chosen in each round."""
    mind, target = bot.mind[0], result_of(bot)
    for round_number in range(mind.noted - 1, -1, -1):
        note = bot.notes[round_number]
        target += note.regret
        for key in (note.exact, note.rough):
            entry = entry_for(bot.table, key)
            visits = entry.visits * (entry.key == key) + 1
            entry.value += (target - entry.value) * RECENCY / (visits + RECENCY - 1)
            entry.key, entry.visits = key, visits
        target += TRUST_IN_TABLE * (_value(bot, note.exact, note.rough)[0] - target)
    mind.noted = 0
