"""The changes to fighters that set off no trigger."""

from battleforge.cards.model.entries import FACES
from battleforge.cards.model.limits import MAX_ENEMIES, MAX_PLACES
from battleforge.cards.model.programs import BLANK, BLOCK_CAP
from battleforge.cards.rules import streams
from battleforge.cards.rules.match import Plan
from battleforge.cards.rules.rulebook import EnemyRule
from battleforge.cards.rules.table import HERO_PLACE, Act, Table
from battleforge.core.dice import splitmix64
from battleforge.formulas.arithmetic import LARGEST
from battleforge.formulas.evaluation import Entry


def usual_hit(power: int, is_weak: bool, is_vulnerable: bool) -> int:
    if is_weak == is_vulnerable:
        return max(0, power)
    return max(0, 2 * power if is_vulnerable else power - 1)


class Attack:
    """The hits of one effect. Under `per_attack`, the tokens at its start count for them all."""

    def __init__(self, table: Table, unit: int) -> None:
        self._table, self._unit, self._struck = table, table.fighters[unit], set[int]()
        self._was_weak = self._unit["weak"] > 0
        self._were_vulnerable = {at for at, each in enumerate(table.fighters) if each["vulnerable"]}

    def damage(self, value: int, act: Act) -> int:
        table, target = self._table, self._table.fighters[act.target]
        if table.book.hit is not None:
            return table.count(table.book.hit, act, value=value)
        if table.book.rules.tokens == "per_hit":
            tokens = self._unit["weak"] > 0, target["vulnerable"] > 0
            _wear(target, "vulnerable")
        else:
            tokens = self._was_weak, act.target in self._were_vulnerable
            self._struck.add(act.target)
        return min(usual_hit(value + self._unit["strength"], *tokens), LARGEST)

    def wear_tokens(self) -> None:
        for place in self._struck:
            _wear(self._table.fighters[place], "vulnerable")
        if self._struck:
            _wear(self._unit, "weak")


def _wear(fighter: Entry, token: str) -> None:
    fighter[token] = max(0, fighter[token] - 1)


def add_block(fighter: Entry, value: int) -> int:
    """Returns how much it rose."""
    rise: int = min(value, fighter[BLOCK_CAP] - fighter["block"])
    fighter["block"] += rise
    return rise


def drop_block(table: Table, place: int) -> None:
    fighter, kept = table.fighters[place], table.book.keep_block or 0
    fighter["block"] = table.count(kept, table.usual_act(place), fighter["block"])


def note_loss(table: Table, place: int, health_before: int) -> None:
    if place != HERO_PLACE and (loss := health_before - table.fighters[place]["health"]) > 0:
        table.tally = table.tally._replace(dealt=min(table.tally.dealt + loss, LARGEST))


def summon(table: Table, enemy: str) -> None:
    rule, place = table.book.enemies[enemy], len(table.fighters)
    if len(table.enemies()) < MAX_ENEMIES and place <= MAX_PLACES and table.reason is None:
        lowest, highest = rule.enemy.health_range
        health = lowest + splitmix64(table.seed ^ streams.HEALTH, place) % (highest - lowest + 1)
        table.fighters.append(table.book.fighter(enemy, rule.enemy, health))
        table.plans.append(Plan())


def fix_intent(table: Table, place: int) -> None:
    rule, plan = table.book.enemies[table.fighters[place]["id"]], table.plans[place]
    if plan.action is not None:
        streak = plan.streak + 1 if plan.action == plan.last else 1
        plan = plan._replace(last=plan.action, streak=streak)
    index = (place - 1) * streams.INTENTS_A_PLACE + table.round - 1
    bits = splitmix64(table.seed ^ streams.INTENTS, index)
    face = bits % len(FACES)
    if rule.enemy.pattern == "weighted":
        action = _weighted(table, rule, place, plan, bits)
    else:
        action = rule.by_face[face] if rule.by_face else rule.on_track(plan.turns)
    table.plans[place] = plan._replace(action=action, roll=FACES[face], turns=plan.turns + 1)


def _weighted(table: Table, rule: EnemyRule, place: int, plan: Plan, bits: int) -> int | None:
    last = BLANK if plan.last is None else rule.enemy.actions[plan.last].id
    act = table.usual_act(place)
    weights = [table.count(each, act, last=last, streak=plan.streak) for each in rule.weights]
    return by_weight(weights, bits)


def by_weight(weights: list[int], bits: int) -> int | None:
    """The position that some random bits fall on, or None if no weight is above 0."""
    left = bits % (sum(weights) or 1)
    for position, weight in enumerate(weights):
        if (left := left - weight) < 0:
            return position
    return None
