"""The simulator's one entry point: a bot plays a fight or a run for each seed."""

from typing import NamedTuple

import numpy as np

from battleforge.cards.simulator.bots import drafting, practice
from battleforge.cards.simulator.bots.buffers import LONG_TURN, Bot, next_below, next_bits
from battleforge.cards.simulator.bots.evaluation import enemy_health
from battleforge.cards.simulator.bots.planning import plan
from battleforge.cards.simulator.bots.search import plan_by_search
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.codes import FULL_HEALTH, HEALTH, HERO, NONE
from battleforge.cards.simulator.encoding.layout import Array, Record, record
from battleforge.cards.simulator.encoding.packing import unpacked
from battleforge.cards.simulator.rules import floors, turns
from battleforge.cards.simulator.rules.floors import Carried
from battleforge.cards.simulator.rules.play import (
    apply,
    begin_fight,
    bring_in,
    is_choosing,
    lay_out,
    list_actions,
)
from battleforge.cards.simulator.rules.table import is_over
from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.kernels import entry_point

RESULT = record(
    *("winner", "reason", "rounds", "actions", "floor", "health_left"),
    *("damage_dealt", "energy_spent", "most_plays", "most_cards", "enemy_health", "work"),
)
CARD_COLUMNS = ("plays", "damage_dealt", "energy_spent")
FLOOR_COLUMNS = ("health_before", "health", "rounds", "enemies", "relic", "card")  # then the offers
_BEFORE, _AFTER, _ROUNDS, _ENEMIES, _RELIC, _CARD, _OFFERS = range(7)
# A fight that measures something. With `rounds`, health is set afresh for each of that many.
TRIAL = record("rounds", "hero_health", "enemy_health", "side", "column", "amount")

# A bot's luck begins afresh for each fight and choice, so that two variants of a run share it.
_THOUGHT_BITS = 40
NOVICE_HEEDS = 0.6  # the share of turns in which it reads the intents


class Batch(NamedTuple):
    """A row for each match. An array that is not wanted has none."""

    seeds: Array
    bot_seeds: Array
    results: Array
    cards: Array  # [match, card, column]
    floors: Array  # [match, floor, column]
    trace: Array  # the actions of a single match
    most_actions: int  # a match is left as it stands after so many
    gift_floors: Array  # a match's seed picks one
    gift_cards: Array  # copies, by card
    gift_relics: Array
    trials: Array
    decks: Array  # [match, card], for trials, as are the rest
    groups: Array  # [match, :]
    by_round: Array  # [match, round, :]: the health that the enemies lost, and the hero


@entry_point
def play(bot: Bot, carried: Carried, batch: Batch, stop: Array) -> None:
    """`stop[0]` abandons the matches that are left."""
    game, mind, status = bot.game, bot.mind[0], bot.game.status[0]
    for match in range(len(batch.seeds)):
        result = batch.results[match]
        mind.seed, mind.thoughts, mind.work = batch.bot_seeds[match], 0, 0
        mind.style = min(match, len(bot.styles.general) - 1)
        status.dealt = status.spent = status.most_plays = status.most_cards = 0
        floors.set_out(game.design, carried)
        if len(batch.trials):
            _play_trial(bot, carried, batch, match, stop)
        elif len(game.design.floors):
            _play_run(bot, carried, batch, match, stop)
        else:
            _play_floor(bot, carried, batch, match, batch.seeds[match], 0, stop)
        if stop[0]:
            return
        result.damage_dealt, result.energy_spent = status.dealt, status.spent
        result.most_plays, result.most_cards = status.most_plays, status.most_cards
        result.health_left, result.work = carried.hero[HEALTH], mind.work


@compiled
def _play_floor(
    bot: Bot, carried: Carried, batch: Batch, match: int, seed: np.uint64, group: int, stop: Array
) -> None:
    game = bot.game
    lay_out(game, seed, carried.hero, carried.deck, carried.relics)
    bring_in(game, game.design.groups[group])
    begin_fight(game)
    while _take_turn(bot, batch, match, stop):
        turns.open_round(game)
    if bot.mind[0].is_practising:
        practice.learn_from_fight(bot)
    _note_fight(bot, carried, batch.results[match])


@inlined
def _note_fight(bot: Bot, carried: Carried, result: Record) -> None:
    status = bot.game.status[0]
    result.winner, result.reason, result.enemy_health = (
        status.winner,
        status.reason,
        enemy_health(bot.game),
    )
    result.rounds += status.round
    floors.carry_on(bot.game, carried)


@inlined
def _play_run(bot: Bot, carried: Carried, batch: Batch, match: int, stop: Array) -> None:
    design, seed, result, group = bot.game.design, batch.seeds[match], batch.results[match], NONE
    for floor in range(1, len(design.floors) + 1):
        entry, row = (
            design.floors[floor - 1],
            batch.floors[min(match, len(batch.floors) - 1), floor - 1],
        )
        row[_BEFORE], row[_ROUNDS], result.floor = carried.hero[HEALTH], 0, floor
        for column in range(_ENEMIES, len(row)):
            row[column] = NONE
        bot.mind[0].thoughts = 2 * floor << _THOUGHT_BITS
        choices = 1 if entry.kind == codes.REST_FLOOR else entry.amount
        if entry.kind == codes.FIGHT_FLOOR:
            row[_ENEMIES] = group = floors.group_of(design, seed, floor, group)
            _play_floor(bot, carried, batch, match, floors.fight_seed(seed, floor), group, stop)
            row[_AFTER], row[_ROUNDS] = carried.hero[HEALTH], bot.game.status[0].round
            if result.winner != HERO:
                return
            choices = floor < len(design.floors) and _reward(bot, carried, batch, seed, floor, row)
        bot.mind[0].thoughts = 2 * floor + 1 << _THOUGHT_BITS
        for _ in range(choices):
            action = drafting.choose(bot, carried, floor)
            _note_action(batch, result, action)
            floors.apply_choice(design, carried, entry, action)
            if row[_CARD] == NONE and action not in (codes.SKIP, codes.REST):
                row[_CARD] = unpacked(action)[1]
        row[_AFTER] = carried.hero[HEALTH]
    result.winner, result.reason = HERO, codes.FINISHED


@inlined
def _reward(
    bot: Bot, carried: Carried, batch: Batch, seed: np.uint64, floor: int, row: Array
) -> int:
    """Returns whether there is a card to choose."""
    design, among = bot.game.design, np.uint64(len(batch.gift_floors))
    is_gift = floor == batch.gift_floors[np.int64(seed % among)]
    if is_gift and len(batch.gift_relics):
        for relic in range(len(carried.relics)):
            if batch.gift_relics[relic] > carried.relics[relic]:
                carried.relics[relic], row[_RELIC] = 1, relic
    elif design.floors[floor - 1].gives_relic:
        row[_RELIC] = floors.find_relic(design, carried, seed, floor)
    if is_gift and len(batch.gift_cards):
        for card in range(len(carried.deck)):
            carried.deck[card] += batch.gift_cards[card]
        return 0
    floors.draw_offers(design, carried, seed, floor)
    for number in range(len(carried.offered)):
        row[_OFFERS + number] = carried.offered[number]
    return int(carried.offered[0] != NONE)


@inlined
def _play_trial(bot: Bot, carried: Carried, batch: Batch, match: int, stop: Array) -> None:
    game, trial, status = bot.game, batch.trials[match], bot.game.status[0]
    lay_out(game, batch.seeds[match], carried.hero, batch.decks[match], carried.relics)
    bring_in(game, batch.groups[match])
    if trial.rounds:
        status.last_round = trial.rounds
        _set_health(bot, trial)
    begin_fight(game)
    for place in each_bit(status.living & (-2 if trial.side else 1)):
        game.cells[place, trial.column] += trial.amount
    goes_on, dealt = not is_over(game), 0
    while goes_on:
        this_round = status.round
        goes_on = _take_turn(bot, batch, match, stop)
        turns.open_round(game)
        if trial.rounds:
            batch.by_round[match, this_round - 1, 0] = status.dealt - dealt
            batch.by_round[match, this_round - 1, 1] = trial.hero_health - game.cells[HERO, HEALTH]
            dealt = status.dealt
            _set_health(bot, trial)
        goes_on &= not is_over(game)
    _note_fight(bot, carried, batch.results[match])


@compiled
def _set_health(bot: Bot, trial: Record) -> None:
    """With room to heal."""
    for place in each_bit(bot.game.status[0].living):
        health = trial.enemy_health if place else trial.hero_health
        bot.game.cells[place, HEALTH], bot.game.cells[place, FULL_HEALTH] = health, health * 4 // 3


@compiled
def _take_turn(bot: Bot, batch: Batch, match: int, stop: Array) -> bool:
    """Up to the start of the next round. Returns whether there is one to play."""
    game, mind, status, result = bot.game, bot.mind[0], bot.game.status[0], batch.results[match]
    mind.overlooked, mind.heeds_intents, is_new_turn = 0, 1, True
    if mind.kind == codes.NOVICE:  # each card is overlooked in one turn of eight
        mind.overlooked = np.int64(next_bits(bot) & next_bits(bot) & next_bits(bot))
        mind.heeds_intents = next_below(bot, 1_000) < 1_000 * NOVICE_HEEDS
    while not is_over(game):
        for action in bot.path[: _decide(bot, is_new_turn, stop)]:
            if stop[0] or result.actions == batch.most_actions or is_over(game):
                return False
            _note_action(batch, result, action)
            if action == codes.END:
                turns.close_round(game)
                if mind.is_practising:
                    practice.note_round(bot)
                return not is_over(game)
            verb, card, _ = unpacked(action)
            card, dealt, spent = (
                card if verb == codes.PLAY else status.in_play,
                status.dealt,
                status.spent,
            )
            apply(game, action)
            if len(batch.cards):
                uses = batch.cards[match, card]
                uses[0], uses[1] = uses[0] + (verb == codes.PLAY), uses[1] + status.dealt - dealt
                uses[2] += status.spent - spent
        is_new_turn = False
    return False


@inlined
def _decide(bot: Bot, is_new_turn: bool, stop: Array) -> int:
    mind = bot.mind[0]
    if mind.kind != codes.RANDOM:
        searches = mind.budget and bot.game.status[0].played < LONG_TURN
        return plan_by_search(bot, stop) if searches else plan(bot, is_new_turn)
    count = list_actions(bot.game, bot.actions)
    bot.actions[count] = codes.END
    bot.path[0] = bot.actions[next_below(bot, count + 1 - is_choosing(bot.game))]
    return 1


@inlined
def _note_action(batch: Batch, result: Record, action: int) -> None:
    if result.actions < len(batch.trace):
        batch.trace[result.actions] = action
    result.actions += 1
