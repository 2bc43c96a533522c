"""What clicks in a fight mean. It holds no widget, and asks the rules about everything."""

from random import Random
from typing import NamedTuple

from battleforge.cards.picture import layout
from battleforge.cards.picture.layout import View
from battleforge.cards.rules.actions import End, Play
from battleforge.cards.rules.match import Fight
from battleforge.cards.rules.play import refusal
from battleforge.cards.text.descriptions import PILE_NAMES, action_text, card_lines, outcome_text
from battleforge.cards.text.intents import card_if_played, intent_effects
from battleforge.core.errors import IllegalActionError
from battleforge.widgets.play_session import PlaySession


class Pointed(NamedTuple):
    card: int | None = None  # a position in the hand
    pile: str | None = None
    is_enemy: bool = False
    is_intent: bool = False


class Playtest(PlaySession[Fight]):
    def __init__(self, match: Fight, rng: Random) -> None:
        super().__init__(match, rng)
        self.view, self.pointed = View(), Pointed()

    @property
    def whole_match(self) -> Fight:
        return self.match.apply(End()) if self.view.is_enemy_acting else super().whole_match

    def can_step(self, direction: int) -> bool:
        return direction < 0 if self.view.is_enemy_acting else super().can_step(direction)

    def _play_pending(self) -> None:
        if self.view.is_enemy_acting:
            self.let_enemy_act()

    def clear_selection(self) -> None:
        self.view, self.pointed = View(open_pile=self.view.open_pile), Pointed()

    def point(self, x: float, y: float) -> Pointed:
        fight, view = self.match, self.view
        shows_hand = view.open_pile is None and not fight.is_over
        return Pointed(
            layout.card_at(len(fight.hand), view.selected, x, y) if shows_hand else None,
            next((pile for pile, area in layout.PILES.items() if area.holds(x, y)), None),
            layout.ENEMY.holds(x, y),
            layout.INTENT.holds(x, y) and not fight.is_over,
        )

    def click(self, pointed: Pointed) -> None:
        view = self.view
        cards = getattr(self.match, view.open_pile) if view.open_pile else ()
        if pointed.pile is None and layout.has_more_pages(cards, view.page):
            self.view = view._replace(page=view.page + 1)
        elif pointed.pile is not None or view.open_pile is not None:
            pile = None if pointed.pile == view.open_pile else pointed.pile
            self.view = view._replace(open_pile=pile, selected=None, page=0)
        elif pointed.card is not None:
            self._require_turn()
            if reason := refusal(self.match, Play(self.match.hand[pointed.card])):
                raise IllegalActionError(reason)
            self.view = View(None if pointed.card == view.selected else pointed.card)
        elif pointed.is_enemy:
            self._require_turn()
            if view.selected is None:
                raise IllegalActionError("First click a card, and then the enemy to play it.")
            self.play(Play(self.match.hand[view.selected]))
            self.clear_selection()

    @property
    def can_cancel(self) -> bool:
        return self.view.selected is not None or self.view.open_pile is not None

    def cancel(self) -> None:
        self.view = View(is_enemy_acting=self.view.is_enemy_acting)

    def end_turn(self) -> None:
        """Nothing is played until `let_enemy_act`, so that there can be a pause."""
        self._require_turn()
        self.view = View(is_enemy_acting=True)

    def let_enemy_act(self) -> str:
        self.play(End())
        self.clear_selection()
        return self.match.log[-1]

    def hint(self) -> str | None:
        """None if there is nothing to say but how a replay stands."""
        fight, view, pointed = self.match, self.view, self.pointed
        if view.is_enemy_acting:
            return f"{fight.enemy.name} acts…"
        if pointed.pile is not None:
            return f"{PILE_NAMES[pointed.pile]}: click to see what is there, and again to close it."
        if pointed.is_intent:
            return _intent_text(fight)
        if pointed.card is not None and pointed.card != view.selected:
            return _card_text(fight, fight.hand[pointed.card])
        if self.is_watching:
            return None
        if fight.is_over:
            return f"{outcome_text(fight)} Restart, or undo to try something else."
        if view.selected is not None:
            # The log says how many cards are drawn but not which, so this gives nothing away.
            return f"Click the enemy to play {fight.apply(Play(fight.hand[view.selected])).log[-1]}"
        if len(fight.legal_actions()) == 1:
            return "No card can be played. Press End turn."
        return "Click a card to pick it up, and then the enemy to play it."

    def _require_turn(self) -> None:
        self._require_own_match()
        if self.match.is_over:
            raise IllegalActionError("The fight is over. Restart, or undo to try something else.")
        if self.view.is_enemy_acting:
            raise IllegalActionError("Wait: the enemy is acting.")


def _intent_text(fight: Fight) -> str:
    now, written = action_text(intent_effects(fight)), action_text(fight.intent.effects)
    return f"When you end the turn: {now}{_difference(now, written)}"


def _card_text(fight: Fight, key: str) -> str:
    card = fight.design.cards[key]
    now, written = (" ".join(card_lines(each)) for each in (card_if_played(fight, key), card))
    return f"{card.name or key}, {card.cost} energy: {now}{_difference(now, written)}"


def _difference(now: str, written: str) -> str:
    return "" if now == written else f" (Before Strength, tokens and limits: {written})"
