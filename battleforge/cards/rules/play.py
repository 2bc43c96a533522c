"""A fight's start, its legal actions, and why any other is refused."""

from collections.abc import Sequence

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.limits import MAX_PLAYS, MAX_TRIGGER_RUNS
from battleforge.cards.rules import fighters, turns
from battleforge.cards.rules.actions import Action, End, Pick, Play, as_action
from battleforge.cards.rules.match import Fight, Plan, Tally
from battleforge.cards.rules.rulebook import CardRule, Pile
from battleforge.cards.rules.table import HERO_PLACE, Act, Table
from battleforge.core.errors import IllegalActionError
from battleforge.core.frozen import FrozenDict
from battleforge.core.supplied import supplies
from battleforge.core.text.words import listed, spelt_as, suggestion
from battleforge.formulas.evaluation import Entry


@supplies(Encounter.start)
def start(encounter: Encounter, first: str | None = None, seed: int = 0) -> Fight:
    seed, book = encounter._checked_start(first, seed), encounter._rulebook
    return new_fight(encounter, seed, book.hero, book.deck, book.relics, encounter._group)


def new_fight(
    encounter: Encounter,
    seed: int,
    hero: Entry,
    deck: Pile,
    relics: tuple[str, ...],
    group: Sequence[str],
    so_far: Tally = Tally(),  # noqa: B008 - it is immutable
) -> Fight:
    alone = Fight(encounter, seed, (FrozenDict(hero),), (Plan(),), relics, deck)
    table = Table(alone._with(_tally=so_far._replace(most_cards=max(so_far.most_cards, len(deck)))))
    for enemy in group:
        fighters.summon(table, enemy)
    turns.carry_out(table, turns.begin_fight(table))
    return table.fight()


@supplies(Fight.legal_actions)
def legal_actions(fight: Fight) -> list[Action]:
    if fight.is_over:
        return []
    if fight.choice:
        return [*map(Pick, dict.fromkeys(fight.choice.among))]
    table, plays = Table(fight), list[Action]()
    living = table.enemies()
    for card in dict.fromkeys(fight.hand) if fight.played < MAX_PLAYS else ():
        rule = table.book.cards[card]
        places = living if rule.is_aimed else living[:1]
        plays += [
            Play(card, place if len(places) > 1 else None)
            for place in places
            if not _why_unplayable(table, rule, place)
        ]
    return [*plays, End()]


def cost_of(fight: Fight, card: str, target: int | None = None) -> int:
    """What a card would cost now."""
    table = Table(fight)
    return _cost(table, table.book.cards[card], target or table.usual_act(HERO_PLACE).target)


def _cost(table: Table, rule: CardRule, target: int) -> int:
    return table.count(rule.cost, Act(HERO_PLACE, target, rule.id))


def _why_unplayable(table: Table, rule: CardRule, target: int) -> str | None:
    if (cost := _cost(table, rule, target)) > table.energy:
        return f"{rule.name} costs {cost} energy, but only {table.energy} is left."
    if table.value(rule.playable, Act(HERO_PLACE, target, rule.id, cost)):
        return None
    if str(rule.card.playable).strip().lower() in ("false", "0"):
        return f"{rule.name} can never be played."
    return f"{rule.name} can be played only if {rule.card.playable}."


def refusal(fight: Fight, action: Action) -> str | None:
    """Why an action cannot be played, or None if it can."""
    if fight.is_over:
        return "The fight is over."
    cards = fight.design._rulebook.cards
    if not isinstance(action, End) and action.card not in cards:
        return f"There is no card {action.card!r}. {suggestion(action.card, cards)}"
    if fight.choice:
        if isinstance(action, Pick) and action.card in fight.choice.among:
            return None
        options = listed(dict.fromkeys(fight.choice.among), "or")
        return f"{cards[fight.choice.card].name} waits for you to pick {options}."
    if isinstance(action, Pick):
        return "No card is waiting for a choice."
    return None if isinstance(action, End) else _play_refusal(fight, cards[action.card], action)


def _play_refusal(fight: Fight, rule: CardRule, action: Play) -> str | None:
    if rule.id not in fight.hand:
        held = listed(dict.fromkeys(fight.hand)) or "nothing"
        return f"{rule.name} is not in the hand, which holds {held}."
    table = Table(fight)
    living = table.enemies()
    options = listed((repr(str(Play(rule.id, place))) for place in living), "or")
    if action.target is None and rule.is_aimed and len(living) > 1:
        reasons = [_why_unplayable(table, rule, place) for place in living]
        return reasons[0] if all(reasons) else f"{rule.name} needs an enemy. Write {options}."
    if action.target is not None and not rule.is_aimed:
        return f"{rule.name} is not aimed at one enemy. Write 'play {rule.id}'."
    if action.target is not None and action.target not in living:
        return f"No living enemy is in place {action.target}. Write {options}."
    if reason := _why_unplayable(table, rule, action.target or living[0]):
        return reason
    if fight.played >= MAX_PLAYS:
        return f"At most {MAX_PLAYS} cards are played in a round. End the turn."
    return None


@supplies(Fight.apply)
def apply(fight: Fight, action: Action | str) -> Fight:
    action = as_action(action)
    if not isinstance(action, End) and action.card not in fight.design.cards:
        card = spelt_as(action.card, fight.design.cards)
        action = Play(card, action.target) if isinstance(action, Play) else Pick(card)
    if reason := refusal(fight, action):
        raise IllegalActionError(f"Cannot {action}. {reason}")
    table = Table(fight)
    if isinstance(action, Play):
        living = table.enemies()
        steps = turns.play_card(table, action.card, action.target or living[0])
        action = action if len(living) > 1 else Play(action.card)
    else:
        steps = (
            turns.pick_card(table, action.card)
            if isinstance(action, Pick)
            else turns.end_turn(table)
        )
    turns.carry_out(table, steps)
    words = table.story.text()
    if table.choice:
        words = words.replace(": nothing changes.", ": a card is to be picked.")
    if table.reason == "trigger_limit":
        words += f" After {MAX_TRIGGER_RUNS:,} triggers in one action, the fight is undecided."
    return table.fight()._with(history=(*fight.history, action), log=(*fight.log, words.strip()))
