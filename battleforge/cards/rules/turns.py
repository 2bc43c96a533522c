"""The order of things: how a fight and a round begin, a card is played, and a turn ends."""

from contextlib import suppress
from typing import Any

from battleforge.cards.model.encounter import HERO
from battleforge.cards.rules import effects, fighters, piles
from battleforge.cards.rules.effects import set_off
from battleforge.cards.rules.narration import fighter_names
from battleforge.cards.rules.table import HERO_PLACE, Act, PausedError, Steps, Table
from battleforge.formulas.arithmetic import LARGEST


def carry_out(table: Table, steps: Steps) -> None:
    """One whole action, with what follows if it ends the fight."""
    run_steps(steps)
    if table.reason is not None:
        _put_card_away(table)
        _count_play(table)
    if table.winner == HERO:
        table.running.clear()
        table.story.begin("After the fight")
        run_steps(set_off(table, "fight_end", [HERO_PLACE]))


def run_steps(steps: Steps) -> None:
    begun: list[Any] = [steps]
    with suppress(PausedError):
        while begun:
            if (inner := next(begun[-1], None)) is None:
                begun.pop()
            else:
                begun.append(inner)
    for cut_short in begun:
        cut_short.close()


def begin_fight(table: Table) -> Steps:
    table.on_top = [card for card in table.piles["draw"] if table.book.cards[card].card.innate]
    table.energy = table.book.energy
    yield set_off(table, "fight_start")
    yield _begin_round(table)


def _begin_round(table: Table) -> Steps:
    table.story.begin(f"Round {table.round}")
    for place in table.enemies():
        fighters.fix_intent(table, place)
    yield effects.draw(table, table.book.rules.hand_size, is_told=False)
    yield set_off(table, "turn_start", [HERO_PLACE])


def play_card(table: Table, card: str, target: int) -> Steps:
    rule, act = table.book.cards[card], Act(HERO_PLACE, target, card, is_card=True)
    act = act._replace(paid=table.count(rule.cost, act))
    table.piles["hand"].remove(card)
    table.in_play, table.is_playing, table.energy = card, True, table.energy - act.paid
    table.tally = table.tally._replace(spent=min(table.tally.spent + act.paid, LARGEST))
    table.story.begin(rule.name, is_always_told=True)
    yield _finish_card(table, act, 0)


def pick_card(table: Table, card: str) -> Steps:
    choice, table.choice = table.choice, None
    assert choice is not None
    rule = table.book.cards[choice.card]
    act = Act(HERO_PLACE, choice.target, choice.card, choice.paid, is_card=True)
    table.story.begin(rule.name, is_always_told=True)
    yield effects.keep_picking(table, rule.effects[choice.effect], act, choice, card)
    yield _finish_card(table, act, choice.effect + 1)


def _finish_card(table: Table, act: Act, first_effect: int) -> Steps:
    rule = table.book.cards[act.card]
    yield effects.resolve(table, rule.effects, act, first_effect)
    _put_card_away(table)
    if rule.goes_to == "exhaust":
        yield set_off(table, "exhaust", card=act.card, paid=act.paid)
    yield set_off(table, "play", card=act.card, paid=act.paid)
    _count_play(table)


def _put_card_away(table: Table) -> None:
    if table.in_play is not None:
        table.put(table.in_play, table.book.cards[table.in_play].goes_to)
    table.in_play = None


def _count_play(table: Table) -> None:
    table.played, table.is_playing = table.played + table.is_playing, False
    table.tally = table.tally._replace(most_plays=max(table.tally.most_plays, table.played))


def end_turn(table: Table) -> Steps:
    table.story.begin("End of turn")
    yield set_off(table, "turn_end", [HERO_PLACE])
    yield _clear_hand(table)
    table.story.end()
    for place in table.enemies():
        fighters.drop_block(table, place)
    for place in [place for place in table.enemies() if table.plans[place].turns]:
        yield _enemy_turn(table, place)
    table.story.begin("End of round")
    yield set_off(table, "round_end")
    table.story.end()
    if table.round == table.design.max_rounds:
        table.story.say("That was the last round.")
        table.end(None, "round_limit")
    table.round, table.played, table.energy = table.round + 1, 0, table.book.energy
    fighters.drop_block(table, HERO_PLACE)
    yield _begin_round(table)


def _clear_hand(table: Table) -> Steps:
    cards, hand = table.book.cards, table.piles["hand"]
    fleeting = tuple(card for card in hand if cards[card].card.fleeting)
    while fleeting := piles.still_there(table, "hand", fleeting):
        yield effects.move(table, fleeting[0], "hand", "exhaust")
        fleeting = fleeting[1:]
    for card in [card for card in hand if not cards[card].card.retain]:
        hand.remove(card)
        table.put(card, "discard")


def _enemy_turn(table: Table, place: int) -> Steps:
    if not table.is_alive(place):
        return
    name = fighter_names(table.design, table.fighters)[place]
    table.story.begin(f"{name}'s turn", place, is_always_told=True)
    yield set_off(table, "turn_start", [place])
    if (action := table.plans[place].action) is not None:
        rules = table.book.enemies[table.fighters[place]["id"]].actions[action]
        yield effects.resolve(table, rules, table.usual_act(place))
    yield set_off(table, "turn_end", [place])
