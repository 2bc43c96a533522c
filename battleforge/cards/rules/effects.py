"""What effects and triggers do. Each can set off the other, so they share a module."""

from collections.abc import Generator, Sequence
from typing import Any

from battleforge.cards.model.effects import MAY_BE_NEGATIVE, as_ids
from battleforge.cards.model.encounter import ENEMY, HERO
from battleforge.cards.model.entries import Moment
from battleforge.cards.model.limits import MAX_CARDS, MAX_NUMBER, MAX_TIMES, MAX_TRIGGER_RUNS
from battleforge.cards.rules import fighters, piles
from battleforge.cards.rules.match import Choice
from battleforge.cards.rules.rulebook import EffectRule, Pile, without
from battleforge.cards.rules.table import HERO_PLACE, Act, Amount, PausedError, Steps, Table
from battleforge.formulas.arithmetic import LARGEST, held


def set_off(table: Table, on: Moment, places: Sequence[int] | None = None, **given: Any) -> Steps:
    """Run the triggers of a moment for these fighters, or else for everyone."""
    places = table.living() if places is None else places
    for rule in table.book.triggers[on]:
        for place in places:
            if rule.is_relic and (place != HERO_PLACE or rule.id not in table.relics):
                continue
            act = table.usual_act(place)._replace(outlasts_unit=on == "defeat", **given)
            if table.has_stopped(act) or (rule, place) in table.running:
                continue
            if table.value(rule.when, act):
                if table.trigger_runs == MAX_TRIGGER_RUNS:
                    table.end(None, "trigger_limit")
                table.trigger_runs += 1
                table.story.causes |= {rule.name: None} if rule.is_relic else {}
                table.running.add((rule, place))
                yield resolve(table, rule.effects, act)
                table.running.remove((rule, place))


def resolve(table: Table, rules: Sequence[EffectRule], act: Act, start: int = 0) -> Steps:
    for position, rule in enumerate(rules[start:], start):
        if table.has_stopped(act):
            return
        table.before(rule, act)
        if not table.value(rule.when, act):
            continue
        match rule.effect.type:
            case "draw":
                yield draw(table, table.count(rule.value, act))
            case "energy":
                gain = min(table.count(rule.value, act), LARGEST - table.energy)
                table.energy, table.story.energy = table.energy + gain, table.story.energy + gain
            case "summon":
                fighters.summon(table, str(rule.effect.enemy))
            case "add_card":
                _add_cards(table, rule, act)
            case "move_card" | "upgrade_card":
                yield _begin_picking(table, rule, act, position)
            case _:
                yield _reach_fighters(table, rule, act)


def _reach_fighters(table: Table, rule: EffectRule, act: Act) -> Steps:
    reaches, attack = str(rule.effect.reaches), fighters.Attack(table, act.unit)
    group = table.friends if "friend" in reaches else table.enemies
    # None stands for one that is drawn afresh each time.
    places: Sequence[int | None] = {
        "target": [act.target],
        "self": [act.unit],
        **dict.fromkeys(("enemies", "friends"), group(act.unit)),
    }.get(reaches, [None])
    try:
        for place in places:
            if table.has_stopped(act) or (place is not None and not table.is_alive(place)):
                continue
            seen = act if place is None or reaches == "self" else act._replace(target=place)
            for _ in range(table.count(rule.times, seen, MAX_TIMES)):
                options = group(act.unit) if place is None else [place] * table.is_alive(place)
                if table.has_stopped(act) or not options:
                    break
                reached = table.any_of(options) if place is None else place
                seen = seen._replace(target=reached) if place is None else seen
                yield affect(table, rule, seen, reached, attack)
    finally:  # even if that ended the fight
        attack.wear_tokens()


def affect(table: Table, rule: EffectRule, act: Act, place: int, attack: fighters.Attack) -> Steps:
    kind, fighter = rule.effect.type, table.fighters[place]
    if kind == "script":
        yield _run_script(table, rule, act)
        return
    value = held(table.value(rule.value, act), -LARGEST * (kind in MAY_BE_NEGATIVE))
    if kind in ("hit", "damage", "lose_hp"):
        damage = attack.damage(value, act._replace(target=place)) if kind == "hit" else value
        yield _hurt(table, place, damage, act, kind)
    elif kind == "block":
        if act.is_card and table.book.block is not None:
            value = table.count(table.book.block, act, value=value)
        if rise := fighters.add_block(fighter, value):
            yield set_off(table, "block", [place], amount=Amount(rise))
    elif kind == "heal":
        fighter["health"] = min(fighter["full_health"], fighter["health"] + value)
    else:
        if kind != "strength" and value and bool(place) != bool(act.unit):
            value = yield from _lowered(table, "afflict", place, value)
        if table.is_alive(place):
            stat = rule.effect.stat or kind
            cap = MAX_NUMBER if kind == "status" else getattr(table.book.rules, f"{kind}_cap")
            total = held(fighter[stat] + value, -MAX_NUMBER, cap)
            is_truth = kind == "status" and isinstance(table.design.stats.fighter[stat], bool)
            fighter[stat] = int(total != 0) if is_truth else total


def _lowered(table: Table, on: Moment, place: int, value: int) -> Generator[Steps, None, int]:
    """What the triggers leave of an amount. They can only bring it nearer to 0."""
    amount = Amount(value)
    yield set_off(table, on, [place], amount=amount)
    return held(amount.value, min(0, value), max(0, value))


def _hurt(table: Table, place: int, damage: int, act: Act, kind: str) -> Steps:
    fighter = table.fighters[place]
    absorbed = 0 if kind == "lose_hp" else min(fighter["block"], damage)
    fighter["block"] -= absorbed
    table.story.blocked[place] += absorbed
    loss = (
        (yield from _lowered(table, "harm", place, damage - absorbed)) if damage > absorbed else 0
    )
    if not table.is_alive(place):
        return
    before = fighter["health"]
    fighter["health"] = max(0, before - loss)
    fighters.note_loss(table, place, before)
    if not table.is_alive(place):
        yield _fall(table, [place])
    elif kind == "hit":
        yield set_off(table, "hit", [place], target=act.unit, amount=Amount(loss))


def _run_script(table: Table, rule: EffectRule, act: Act) -> Steps:
    before = {place: dict(table.fighters[place]) for place in sorted({act.unit, act.target})}
    table.value(rule.script, act)
    for place, was in before.items():
        fighter = table.fighters[place]
        fighter["health"] = min(fighter["health"], fighter["full_health"]) if was["health"] else 0
        fighters.note_loss(table, place, was["health"])
    rises = {place: table.fighters[place]["block"] - was["block"] for place, was in before.items()}
    if fallen := [at for at, was in before.items() if was["health"] and not table.is_alive(at)]:
        yield _fall(table, fallen)
    for place in (place for place in rises if rises[place] > 0):
        yield set_off(table, "block", [place], amount=Amount(rises[place]))


def _fall(table: Table, places: list[int]) -> Steps:
    if not table.is_alive(HERO_PLACE):
        table.end(ENEMY, "defeated")
    if not table.enemies():
        table.end(HERO, "defeated")
    for place in places:
        yield set_off(table, "defeat", [place])


def draw(table: Table, count: int, is_told: bool = True) -> Steps:
    for _ in range(count):
        if not table.is_hand_full() and piles.refill(table):
            yield set_off(table, "shuffle")
        if table.is_hand_full() or not table.piles["draw"]:
            return
        card = piles.draw_one(table)
        table.story.drawn += is_told
        yield set_off(table, "draw", card=card)


def _add_cards(table: Table, rule: EffectRule, act: Act) -> None:
    size, cards = len(table.deck()), as_ids(rule.effect.card)
    count = table.count(rule.value, act, max(0, MAX_CARDS - size))
    for _ in range(count):
        piles.add(table, table.any_of(cards) if len(cards) > 1 else cards[0], str(rule.effect.to))
    table.tally = table.tally._replace(most_cards=max(table.tally.most_cards, size + count))


def _begin_picking(table: Table, rule: EffectRule, act: Act, position: int) -> Steps:
    effect, cards = rule.effect, table.book.cards
    count = LARGEST if effect.picking == "all" else table.count(rule.value, act)
    among = tuple(
        card
        for card in table.piles[str(effect.source)]
        if effect.type == "move_card" or cards[card].card.upgrade
        if table.value(rule.where, act._replace(card=card))
    )
    yield keep_picking(
        table, rule, act, Choice(act.card, act.target, act.paid, position, count, among)
    )


def keep_picking(
    table: Table, rule: EffectRule, act: Act, choice: Choice, chosen: str | None = None
) -> Steps:
    """Each copy is picked once at most, and only while it is still in its pile."""
    effect, source = rule.effect, str(rule.effect.source)
    while choice.left and not table.has_stopped(act):
        if not (among := piles.still_there(table, source, choice.among)):
            return
        if effect.picking == "choose" and chosen is None and among[0] != among[-1]:
            table.choice = choice._replace(among=among)
            raise PausedError
        card, chosen = chosen or _picked(table, effect.picking, among), None
        choice = choice._replace(left=choice.left - 1, among=without(among, card))
        if effect.type == "upgrade_card":
            piles.upgrade(table, card, source, effect.picking == "top")
        else:
            yield move(table, card, source, str(effect.to), effect.picking == "top")


def _picked(table: Table, picking: str, among: Pile) -> str:
    if picking == "top" and (on_top := [card for card in table.on_top if card in among]):
        return on_top[-1]
    return table.any_of(among) if picking in ("random", "top") else among[0]


def move(table: Table, card: str, source: str, to: str, is_from_top: bool = False) -> Steps:
    piles.move(table, card, source, to, is_from_top)
    if to != source and to in ("discard", "exhaust"):
        yield set_off(table, "discard" if to == "discard" else "exhaust", card=card)
