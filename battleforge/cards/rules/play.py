"""The definition of the game: how a round starts, and what each action does to it."""

from typing import assert_never

from battleforge.cards.model.encounter import ENEMY, FACES, HERO, Encounter
from battleforge.cards.rules.actions import Action, End, Play, as_action
from battleforge.cards.rules.combat import enemy_turn, resolve, unblocked
from battleforge.cards.rules.descriptions import card_log, enemy_log
from battleforge.cards.rules.match import Fight
from battleforge.cards.rules.matchup import MAX_PLAYS, merged, without
from battleforge.core.dice import splitmix64
from battleforge.core.errors import IllegalActionError
from battleforge.core.supplied import supplies
from battleforge.core.text.words import listed, spelt_as, suggestion

# The die has a stream of its own, so that drawing more cards does not change what the enemy does.
_DIE_STREAM = 0xD1E0D1E0D1E0D1E0


@supplies(Encounter.start)
def start(encounter: Encounter, first: str | None = None, seed: int = 0) -> Fight:
    seed, matchup = encounter._checked_start(first, seed), encounter._matchup
    return _next_round(Fight(encounter, seed, matchup.hero, matchup.enemy, matchup.deck))


@supplies(Fight.legal_actions)
def legal_actions(fight: Fight) -> list[Action]:
    if fight.is_over:
        return []
    cards = fight.design._matchup.cards
    hand = dict.fromkeys(fight.hand) if fight.played < MAX_PLAYS else {}
    return [*(Play(card) for card in hand if cards[card].cost <= fight.energy), End()]


def refusal(fight: Fight, action: Action) -> str | None:
    """Why an action cannot be played, or None if it can."""
    if fight.is_over:
        return "The fight is over."
    if isinstance(action, End):
        return None
    cards = fight.design._matchup.cards
    if action.card not in cards:
        return f"There is no card {action.card!r}. {suggestion(action.card, cards)}"
    card = cards[action.card]
    if action.card not in fight.hand:
        held = listed(dict.fromkeys(fight.hand)) or "nothing"
        return f"{card.name} is not in the hand, which holds {held}."
    if card.cost > fight.energy:
        return f"{card.name} costs {card.cost} energy, but only {fight.energy} is left."
    if fight.played >= MAX_PLAYS:
        return f"At most {MAX_PLAYS} cards are played in a round. End the turn."
    return None


@supplies(Fight.apply)
def apply(fight: Fight, action: Action | str) -> Fight:
    action = as_action(action)
    if isinstance(action, Play) and action.card not in fight.hand:
        action = Play(spelt_as(action.card, fight.design.cards))
    if reason := refusal(fight, action):
        raise IllegalActionError(f"Cannot {action}. {reason}")
    if isinstance(action, Play):
        after, words = _play(fight, action.card)
    elif isinstance(action, End):
        after, words = _end(fight)
    else:
        assert_never(action)
    return after._with(history=(*fight.history, action), log=(*fight.log, words))


def _play(fight: Fight, card_id: str) -> tuple[Fight, str]:
    matchup = fight.design._matchup
    card = matchup.cards[card_id]
    hero, enemy, draws, _ = resolve(card, fight.hero, fight.enemy)
    after = _draw(fight, draws)  # before the card is discarded, so that it cannot draw itself
    after = after._with(
        hero=hero,
        enemy=enemy,
        hand=without(after.hand, after.hand.index(card_id)),
        energy=fight.energy - card.cost,
        played=fight.played + 1,
        **{card.goes_to: merged(getattr(after, card.goes_to), (card_id,))},
    )
    if enemy.health == 0:
        after = after._with(winner=HERO, reason="defeated")
    return after, card_log(matchup, card, fight.hero, fight.enemy, after.drawn - fight.drawn)


def _end(fight: Fight) -> tuple[Fight, str]:
    matchup = fight.design._matchup
    action = matchup.actions[fight._intent_position]
    enemy, hero, draws, _ = enemy_turn(action, fight.hero, fight.enemy)
    discards = merged(fight.discard_pile, fight.hand)
    after = _draw(fight._with(hero=hero, enemy=enemy, hand=(), discard_pile=discards), draws)
    words = enemy_log(matchup, action, fight.hero, fight.enemy, len(after.hand))
    if hero.health == 0:
        return after._with(winner=ENEMY, reason="defeated"), words
    if fight.round == fight.design.max_rounds:
        return after._with(reason="round_limit"), f"{words} That was the last round."
    return _next_round(after), words


def _next_round(fight: Fight) -> Fight:
    matchup = fight.design._matchup
    roll = FACES[splitmix64(fight.seed ^ _DIE_STREAM, fight.round) % len(FACES)]
    fresh = fight._with(
        hero=unblocked(fight.hero),
        energy=matchup.energy,
        round=fight.round + 1,
        roll=roll,
        played=0,
    )
    return _draw(fresh, matchup.hand_size)


def _draw(fight: Fight, count: int) -> Fight:
    """A shuffle made one card at a time, so that the state holds no order to give away."""
    if count == 0:
        return fight
    count = min(count, len(fight.draw_pile) + len(fight.discard_pile))
    hand, pile, discards = list(fight.hand), list(fight.draw_pile), fight.discard_pile
    for index in range(fight.drawn, fight.drawn + count):
        if not pile:
            pile, discards = list(discards), ()
        hand.append(pile.pop(splitmix64(fight.seed, index) % len(pile)))
    return fight._with(
        hand=tuple(sorted(hand)),
        draw_pile=tuple(pile),
        discard_pile=discards,
        drawn=fight.drawn + count,
    )
