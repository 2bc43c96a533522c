"""What made a fight reach a limit, read from its moments."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from battleforge.cards.model.effects import as_ids
from battleforge.cards.model.limits import MAX_CARDS, MAX_PLAYS, MAX_TRIGGER_RUNS
from battleforge.cards.rules import turns
from battleforge.cards.rules.actions import Pick, Play
from battleforge.cards.rules.match import Fight
from battleforge.cards.rules.narration import stat_name
from battleforge.cards.rules.rulebook import TriggerRule
from battleforge.cards.rules.table import Table
from battleforge.core.text.words import listed

COMBINATION, TRIGGER_LOOP, GROWTH = "endless combination", "trigger loop", "growing deck"
LIMITS = {
    COMBINATION: f"{MAX_PLAYS} plays in a round",
    TRIGGER_LOOP: f"{MAX_TRIGGER_RUNS:,} triggers in one action",
    GROWTH: f"{MAX_CARDS:,} cards in the deck",
}
NOTHING = "nothing"
SETTLING, MEASURED = 6, 48  # plays: a loop may take a few to start, and later ones may meet a cap
MOST_NAMED = 8
OFTEN = MAX_TRIGGER_RUNS // 20


class Cause(NamedTuple):
    kind: str
    ids: tuple[str, ...]  # of its cards in order, or of its triggers
    text: str
    gains: str = ""  # of each time round a combination


def cause_of(kind: str, moments: Sequence[Fight]) -> Cause:
    """The moments are those of one fight, from its start to where it reached that limit."""
    return {COMBINATION: _combination, TRIGGER_LOOP: _trigger_loop, GROWTH: _growth}[kind](moments)


def has_reached(kind: str, fight: Fight) -> bool:
    if kind == TRIGGER_LOOP:
        return fight.reason == "trigger_limit"
    return (
        fight.played >= MAX_PLAYS if kind == COMBINATION else fight._tally.most_cards >= MAX_CARDS
    )


def last_turn(moments: Sequence[Fight]) -> tuple[list[str], list[Fight]]:
    """The cards played in it, and the moment before each."""
    turn = [*takewhile(lambda each: each.round == moments[-1].round, reversed(moments))][::-1]
    plays = [
        (action.card, before)
        for before, after in pairwise(turn)
        if isinstance(action := after.history[-1], Play)
    ]
    return [card for card, _ in plays], [before for _, before in plays]


def _combination(moments: Sequence[Fight]) -> Cause:
    cards, before = last_turn(moments)
    cards, before = cards[SETTLING:][:MEASURED], before[SETTLING:][:MEASURED]
    period = next((p for p in range(1, len(cards) // 2 + 1) if cards[p:] == cards[:-p]), 0)
    lap = cards[:period] or [*dict.fromkeys(cards)]
    starts = [*range(0, len(cards), period)] if period else _places(cards)
    lap = min(lap[at:] + lap[:at] for at in range(len(lap)))
    names = [moments[0].design._rulebook.cards[card].name for card in lap]
    shown = names[:MOST_NAMED] + ["so on"] * (len(names) > MOST_NAMED)
    text = ", then ".join(shown) if period else f"{listed(shown)}, in any order"
    gains = (
        listed(_gains(before[starts[0]], before[starts[-1]], max(1, len(starts) - 1), lap))
        or NOTHING
    )
    return Cause(
        COMBINATION, tuple(lap), f"{text}, again and again" if period == 1 else text, gains
    )


def _places(cards: Sequence[str]) -> list[int]:
    """With no fixed order, a time round is from one play of the commonest card to the next."""
    ((commonest, _),) = Counter(cards).most_common(1)
    return [at for at, card in enumerate(cards) if card == commonest]


def _gains(first: Fight, last: Fight, laps: int, cards: Sequence[str]) -> Iterator[str]:
    design = first.design
    own = [name for name, each in design._declared("fighter").items() if isinstance(each, int)]
    stats = ["block", "strength", "vulnerable", "weak", *own]
    (was, *were), (now, *are) = first._fighters, last._fighters
    changes = {
        "damage": last._tally.dealt - first._tally.dealt,
        "energy": last.energy - first.energy,
        "health": now["health"] - was["health"],
        "full health": now["full_health"] - was["full_health"],
        **{stat_name(stat): now[stat] - was[stat] for stat in stats},
        **{
            f"{stat_name(stat)} on the enemy": sum(e[stat] for e in are)
            - sum(e[stat] for e in were)
            for stat in stats
        },
        "more in the deck": len(_deck(last)) - len(_deck(first)),
    }
    yield from (f"{round(n / laps, 1):g} {what}" for what, n in changes.items() if n)
    effects = (effect for card in cards for effect in design.cards[card].effects)
    if not changes["health"] and any(effect.type == "heal" for effect in effects):
        yield "health, until it is full"


def _deck(fight: Fight) -> list[str]:
    return Table(fight).deck()


class _Begun(set[tuple[TriggerRule, int]]):
    """The triggers that are running, which also counts their runs."""

    def __init__(self) -> None:
        self.runs = Counter[TriggerRule]()

    def add(self, running: tuple[TriggerRule, int]) -> None:
        self.runs[running[0]] += 1
        super().add(running)


def _trigger_loop(moments: Sequence[Fight]) -> Cause:
    """It plays the last action again, and names the triggers that ran often or were under way."""
    last = moments[-1]
    table = Table(moments[-2] if last.history else last._with(reason=None))
    table.running = begun = _Begun()
    match last.history[-1:]:
        case (Play(card, target),):
            steps = turns.play_card(table, card, target or table.enemies()[0])
            start = f"playing {table.book.cards[card].name}"
        case (Pick(card),):
            steps, start = turns.pick_card(table, card), f"picking {table.book.cards[card].name}"
        case ():
            steps, start = turns.begin_fight(table), "the start of a fight"
        case _:
            steps, start = turns.end_turn(table), "the end of a turn"
    turns.carry_out(table, steps)
    rules = {rule for rule, _ in begun} | {r for r, runs in begun.runs.items() if runs >= OFTEN}
    names = sorted(rule.name for rule in rules)
    return Cause(
        TRIGGER_LOOP, tuple(sorted(r.id for r in rules)), f"{listed(names)}, after {start}"
    )


def _growth(moments: Sequence[Fight]) -> Cause:
    last, design = moments[-1], moments[-1].design
    # A fight that fills its deck as it starts has no earlier moment.
    grown = Counter(_deck(last)) - Counter(_deck(moments[0]) if len(moments) > 1 else ())
    ((card, _),) = (grown or Counter(_deck(last))).most_common(1)
    present = {
        "cards": {action.card for action in last.history if isinstance(action, Play)},
        "triggers": {*design.triggers},
        "relics": {*last.relics},
        "enemies": {enemy.id for enemy in last.enemies},
    }
    makers = [
        getattr(design, table)[name].name or name
        for path, effects in design._effect_lists()
        for table, name, *_ in [path.split(".")]
        if name in present[table] and any(card in as_ids(effect.card) for effect in effects)
    ]
    name = design._rulebook.cards[card].name
    return Cause(GROWTH, (card,), f"copies of {name}, from {listed(dict.fromkeys(makers))}")
