"""The twin of `rules.run_play`: what a floor draws, and what the hero may do between fights."""

from typing import NamedTuple

import numpy as np

from battleforge.cards.rules import streams
from battleforge.cards.rules.run_play import CARDS_OFFERED
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.codes import FULL_HEALTH, HEALTH, HERO, NONE
from battleforge.cards.simulator.encoding.layout import Array, Design, Game, Record
from battleforge.cards.simulator.encoding.packing import packed, unpacked
from battleforge.cards.simulator.rules.table import below
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.splitmix import output

_FLOORS = np.uint64(streams.FLOORS)


class Carried(NamedTuple):
    """What the hero takes from floor to floor."""

    hero: Array  # by column
    deck: Array  # by card
    relics: Array
    offered: Array  # cards, and then NONE


def new_carried(design: Design) -> Carried:
    offered = np.zeros(CARDS_OFFERED, np.int64)
    return Carried(design.fighters[-1].copy(), design.deck.copy(), design.relics.copy(), offered)


@inlined
def _bits(seed: np.uint64, floor: int, purpose: int) -> np.uint64:
    """Floors count from 1 here."""
    return output(seed ^ _FLOORS, floor * streams.DRAWS_A_FLOOR + purpose)


@compiled
def set_out(design: Design, carried: Carried) -> None:
    for column in range(len(carried.hero)):
        carried.hero[column] = design.fighters[len(design.enemies), column]
    for card in range(len(carried.deck)):
        carried.deck[card] = design.deck[card]
    for relic in range(len(carried.relics)):
        carried.relics[relic] = design.relics[relic]


@inlined
def fight_seed(seed: np.uint64, floor: int) -> np.uint64:
    return _bits(seed, floor, streams.FIGHT_SEED) >> np.uint64(16)


@compiled
def group_of(design: Design, seed: np.uint64, floor: int, before: int) -> int:
    entry, others = design.floors[floor - 1], 0
    for position in range(entry.first_group, entry.end_group):
        others += design.lists[position] != before
    left = below(_bits(seed, floor, streams.GROUP), max(1, others))
    for position in range(entry.first_group, entry.end_group):
        left -= design.lists[position] != before
        if left < 0:
            return int(design.lists[position])
    return before


@inlined
def carry_on(game: Game, carried: Carried) -> None:
    for column in (HEALTH, FULL_HEALTH):
        carried.hero[column] = game.cells[HERO, column]
    for column in game.design.lasting:
        carried.hero[column] = game.cells[HERO, column]


@compiled
def find_relic(design: Design, carried: Carried, seed: np.uint64, floor: int) -> int:
    lacking = 0
    for relic in design.found_relics:
        lacking += 1 - carried.relics[relic]
    left = below(_bits(seed, floor, streams.RELIC), max(1, lacking))
    for relic in design.found_relics:
        left -= 1 - carried.relics[relic]
        if left < 0:
            carried.relics[relic] = 1
            return int(relic)
    return NONE


@compiled
def draw_offers(design: Design, carried: Carried, seed: np.uint64, floor: int) -> None:
    offered, total = carried.offered, 0
    for weight in design.rewards:
        total += weight
    for number in range(len(offered)):
        offered[number] = NONE
        left, card = below(_bits(seed, floor, streams.OFFER + number), max(1, total)), NONE
        while total and left >= 0:
            card += 1
            is_new = True
            for earlier in range(number):
                is_new &= offered[earlier] != card
            left -= design.rewards[card] * is_new
        if total:
            offered[number], total = card, total - design.rewards[card]


@compiled
def list_choices(design: Design, carried: Carried, kind: int, actions: Array) -> int:
    """Returns how many there are, on a floor of this kind."""
    count = 0
    if kind == codes.FIGHT_FLOOR:
        for card in carried.offered:
            actions[count], count = packed(codes.TAKE, card, 0), count + (card != NONE)
    elif kind == codes.REST_FLOOR:
        actions[0], count = codes.REST, 1
    for card in range(len(carried.deck) * (kind != codes.FIGHT_FLOOR)):
        if carried.deck[card] and (
            kind == codes.REMOVE_FLOOR or design.cards[card].upgrade != NONE
        ):
            verb = codes.UPGRADE if kind == codes.REST_FLOOR else codes.REMOVE
            actions[count], count = packed(verb, card, 0), count + 1
    actions[count] = codes.SKIP
    return count + (kind != codes.REST_FLOOR)


@compiled
def apply_choice(design: Design, carried: Carried, floor: Record, action: int) -> None:
    (verb, card, _), hero = unpacked(action), carried.hero
    if verb == codes.REST:
        hero[HEALTH] = min(
            hero[FULL_HEALTH], hero[HEALTH] + hero[FULL_HEALTH] * floor.amount // 100
        )
    elif verb != codes.SKIP:
        carried.deck[card] += 1 if verb == codes.TAKE else -1
    if verb == codes.UPGRADE:
        carried.deck[design.cards[card].upgrade] += 1
