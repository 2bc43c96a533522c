"""Looking for a turn that never ends, by trying decks of a few cards on the rules.

The cards' numbers only say which decks to try first. The rules say what happens.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

from battleforge.cards.model.effects import Effect, as_ids
from battleforge.cards.model.encounter import HERO, Encounter
from battleforge.cards.model.in_play import CardDesign, encounter_of, in_play
from battleforge.cards.model.limits import MAX_CARDS, MAX_NUMBER, MAX_PLAYS
from battleforge.cards.model.run import CardRun
from battleforge.cards.rules.actions import Action, End, Play
from battleforge.cards.rules.match import Fight
from battleforge.cards.rules.play import new_fight
from battleforge.cards.rules.rulebook import CardRule, EffectRule, Pile, Term, TriggerRule

LARGEST_DECK = 3
MOST_CARDS = 100  # to make decks of
MOST_STEPS = 400  # actions tried with one deck
LONG_TURN = 15  # plays
IDLING = 6  # actions that change nothing
UNKNOWN = 3  # what a formula is taken to give
DUMMY = {
    "name": "Dummy",
    "health": MAX_NUMBER,
    "pattern": "single",
    "actions": [{"effects": []}],
}
_BETWEEN_TURNS = ("turn_start", "turn_end", "fight_start", "fight_end", "round_end")


class Kit(NamedTuple):
    deck: Pile
    relics: tuple[str, ...]


class _Outlook(NamedTuple):
    """The best that one play of a card could do for a loop."""

    cards: int  # that come to the hand, less itself
    energy: int  # less its cost
    repeats: bool  # whether it can be played again
    enables: bool  # whether it changes a stat on which cards or energy depend


def _number(written: int | str) -> int:
    return written if isinstance(written, int) else UNKNOWN


def _cards_from(effect: Effect) -> int:
    if effect.type != "draw" and effect.to != "hand":
        return 0
    return UNKNOWN if effect.pick == "all" else _number(effect.amount)


def _energy_from(effect: Effect) -> int:
    """A card that it makes might give some."""
    is_maker = effect.type in ("add_card", "upgrade_card") and "hand" in (effect.to, effect.source)
    return UNKNOWN if is_maker else _number(effect.amount) * (effect.type == "energy")


def _feeds(rules: Iterable[EffectRule]) -> bool:
    return any(_cards_from(each.effect) or _energy_from(each.effect) for each in rules)


def _stats_read(terms: Iterable[Term]) -> set[str]:
    return {key for term in terms if not isinstance(term, int) for _, key in term.stats_read}


def _stats_set(rules: Iterable[EffectRule]) -> Iterator[str]:
    for rule in rules:
        yield rule.effect.stat or rule.effect.type
        if not isinstance(rule.script, int):
            yield from (key for _, key in rule.script.stats_set)


class ThinDecks:
    """A design's cards against an enemy that does nothing, and has all the health there can be."""

    def __init__(self, design: CardDesign) -> None:
        encounter, self._in_play = encounter_of(design), in_play(design)
        dummy = encounter._group[0]
        self._practice = encounter.tweak({f"enemies.{dummy}": DUMMY, "enemy": dummy})
        self._book = book = encounter._rulebook
        self._helpers: list[TriggerRule] = [
            rule
            for on, rules in book.triggers.items()
            for rule in rules
            if on not in _BETWEEN_TURNS and _feeds(rule.effects)
            if not rule.is_relic or rule.id in self._in_play.relics
        ]
        made = {card for effect in self._in_play.effects for card in as_ids(effect.card)}
        self._returning = made | {
            card for card in self._in_play.cards if book.cards[card].goes_to == "discard"
        }
        if any(effect.source == "exhaust" for effect in self._in_play.effects):
            self._returning |= {c for c in self._in_play.cards if book.cards[c].card.exhaust}
        plenty = made | {*(design._offered if isinstance(design, CardRun) else ())}
        self._copies = {c: n for c, n in Counter(book.deck).items() if c not in plenty}

    def kits(self) -> list[Kit]:
        """Every deck of up to three cards that could loop, the likeliest first.

        A relic that draws can also break a loop, so decks are tried with and without those to come.
        """
        outlooks, usual = self._outlooks(), self._book.relics
        gained = (rule.id for rule in self._helpers if rule.is_relic and rule.id not in usual)
        scored = [
            (-min(0, promise), len(deck), -promise, len(relics), Kit(deck, relics))
            for relics in dict.fromkeys((usual, (*usual, *gained)))
            for deck in self._decks(outlooks, relics)
            for promise in [_promise([outlooks[card] for card in deck])]
        ]
        return [kit for *_, kit in sorted(scored)]

    def _decks(self, outlooks: dict[str, _Outlook], relics: tuple[str, ...]) -> Iterator[Pile]:
        helpers = (rule for rule in self._helpers if not rule.is_relic or rule.id in relics)
        helps = [each.effect for rule in helpers for each in rule.effects]
        needs_cards, needs_energy = (not any(map(f, helps)) for f in (_cards_from, _energy_from))
        for size in range(1, LARGEST_DECK + 1):
            for deck in combinations_with_replacement(sorted(outlooks), size):
                looping = [outlooks[card] for card in deck if outlooks[card].repeats]
                if (
                    looping
                    and (not needs_cards or any(each.cards >= 0 for each in looping))
                    and (not needs_energy or any(each.energy >= 0 for each in looping))
                    and all(deck.count(card) <= self._copies.get(card, size) for card in deck)
                ):
                    yield deck

    def _outlooks(self) -> dict[str, _Outlook]:
        rules = [self._book.cards[card] for card in self._in_play.cards]
        terms = [term for rule in rules for term in (rule.cost, rule.playable)]
        terms += [t for rule in rules for e in rule.effects if _feeds([e]) for t in e.terms]
        terms += [t for rule in self._helpers for e in rule.effects for t in (rule.when, *e.terms)]
        read = _stats_read(terms)
        found = {rule.id: self._outlook(rule, read) for rule in rules}

        def rank(card: str) -> tuple[bool, int]:
            return found[card].enables, max(found[card].cards, found[card].energy)

        return {card: found[card] for card in sorted(found, key=rank)[-MOST_CARDS:]}

    def _outlook(self, rule: CardRule, read: set[str]) -> _Outlook:
        effects, cost = rule.card.effects, rule.cost if isinstance(rule.cost, int) else 0
        return _Outlook(
            sum(map(_cards_from, effects)) - 1,
            sum(map(_energy_from, effects)) - cost,
            rule.id in self._returning,
            not read.isdisjoint(_stats_set(rule.effects)),
        )

    def to_a_limit(self, kit: Kit, idle: Collection[frozenset[str]] = ()) -> list[Fight]:
        """The moments of a fight with that kit which reaches a limit, if any order of play does.

        It does not follow again a loop of cards that is known to be `idle`.
        """
        practice = self._practice
        moments = [new_fight(practice, 0, practice._rulebook.hero, *kit, practice._group)]
        untried, seen = [_choices(moments[0])], set[object]()
        for _ in range(MOST_STEPS):
            while moments and not untried[-1] and not _is_at_a_limit(moments[-1]):
                del moments[-1], untried[-1]
            if not moments or _is_at_a_limit(moments[-1]):
                return moments
            after = moments[-1].apply(untried[-1].pop())
            if idle and _idle_cards(moments, after) in idle:
                break
            if (key := _position(after)) not in seen:
                seen.add(key)
                moments.append(after)
                untried.append(_choices(after))
        return []

    def replayable(self, kit: Kit, actions: Sequence[Action]) -> Fight:
        """The same fight, in an encounter that has this kit, so that it can be shown and saved."""
        path = f"heroes.{self._practice.hero}"
        changes = {f"{path}.deck": dict(Counter(kit.deck)), f"{path}.relics": [*kit.relics]}
        design: Encounter = self._practice.tweak(changes | {"targets": {}})
        fight = design.start(seed=0)
        for action in actions:
            fight = fight.apply(action)
        return fight


def _promise(deck: Sequence[_Outlook]) -> float:
    """At 0, the average play gives back a card and its energy."""

    def surplus(cards: Sequence[_Outlook]) -> float:
        least = min(sum(each.cards for each in cards), sum(each.energy for each in cards))
        return least / len(cards) - sum(not each.repeats for each in cards)

    others = [each for each in deck if not each.enables]
    return max(surplus(deck), surplus(others) + 1 if 0 < len(others) < len(deck) else -MAX_NUMBER)


def _is_at_a_limit(fight: Fight) -> bool:
    """A loop may grow so fast that even the dummy falls."""
    return (
        fight.played >= (LONG_TURN if fight.winner == HERO else MAX_PLAYS)
        or fight.reason == "trigger_limit"
        or fight._tally.most_cards >= MAX_CARDS
    )


def _idle_cards(moments: Sequence[Fight], now: Fight) -> frozenset[str] | None:
    """Those of the last few actions, if they changed nothing."""
    then = moments[-IDLING:][0]
    if len(moments) < IDLING or (then._fighters, then.energy) != (now._fighters, now.energy):
        return None
    return frozenset(each.card for each in now.history[-IDLING:] if isinstance(each, Play))


def _choices(fight: Fight) -> list[Action]:
    """The last is tried first: the one that has waited longest, so that a loop has every card.

    A card that stays out may have taken the first turn's energy, so then that turn may end.
    """
    *plays, last = fight.legal_actions() or [End()]
    latest = {action: at for at, action in enumerate(fight.history)}
    actions = sorted(plays if last == End() else [*plays, last], key=lambda a: -latest.get(a, -1))
    may_end = last == End() and fight.round == 1 and (fight.powers or fight.exhaust_pile)
    return [End(), *actions] if may_end and not fight.is_over else actions


def _position(fight: Fight) -> object:
    """Without the dummy's health and block, which would tell apart every order of play."""
    hero, *enemies = fight._fighters
    others = (tuple(v for k, v in e.items() if k not in ("health", "block")) for e in enemies)
    piles = fight.hand, fight.draw_pile, fight.discard_pile, fight.exhaust_pile, fight.choice
    return *piles, fight.energy, fight.round, fight.played, fight.reason, hero, *others
