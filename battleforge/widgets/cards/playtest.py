"""What clicks and keys mean in a fight or a run. It holds no widget, and asks the rules."""

from random import Random

from battleforge.cards.picture import layout
from battleforge.cards.picture.fight import fight_drawing
from battleforge.cards.picture.layout import Drawing, Spot, View
from battleforge.cards.picture.run import fight_shown, run_drawing
from battleforge.cards.rules.actions import End, Play
from battleforge.cards.rules.match import Fight
from battleforge.cards.rules.play import refusal
from battleforge.cards.rules.run_match import RunMatch
from battleforge.cards.text.descriptions import choice_text
from battleforge.core.errors import IllegalActionError
from battleforge.widgets.play_session import PlaySession

CardMatch = Fight | RunMatch


def _drawing_of(match: CardMatch, view: View) -> Drawing:
    return fight_drawing(match, view) if isinstance(match, Fight) else run_drawing(match, view)


def _fight_in(match: CardMatch) -> Fight | None:
    return match if isinstance(match, Fight) else match.fight if fight_shown(match) else None


class Playtest(PlaySession[CardMatch]):
    def __init__(self, match: CardMatch, rng: Random) -> None:
        super().__init__(match, rng)
        self.view = View()
        self._drawn: tuple[CardMatch, View, Drawing] | None = None

    @property
    def fight(self) -> Fight | None:
        """The one on the table. A run has none between its fights."""
        return _fight_in(self.match)

    @property
    def drawing(self) -> Drawing:
        match, view, drawn = self.match, self.view, self._drawn
        if drawn is None or drawn[0] is not match or drawn[1] != view:
            drawing = _drawing_of(match, view._replace(columns=self._columns()))
            drawn = self._drawn = match, view, drawing
        return drawn[2]

    def _columns(self) -> tuple[int, ...]:
        """Which column a newcomer got depends on who had fallen by then."""
        columns: tuple[int, ...] = ()
        for fight in map(_fight_in, self._timeline.past):
            if fight and self.fight and fight.seed == self.fight.seed:
                columns = layout.columns_of(fight, columns)
        return columns

    @property
    def whole_match(self) -> CardMatch:
        return self.match.apply(End()) if self.view.is_enemy_acting else super().whole_match

    def can_step(self, direction: int) -> bool:
        return direction < 0 if self.view.is_enemy_acting else super().can_step(direction)

    def _play_pending(self) -> None:
        if self.view.is_enemy_acting:
            self.let_enemy_act()

    def clear_selection(self) -> None:
        """An open pile stays open, so that it can be watched through a replay."""
        self.view = View(open_pile=self.view.open_pile if self.fight else None)

    def point_at(self, spot: Spot | None) -> None:
        self.view = self.view._replace(pointed=spot)

    def play_at(self, spot: Spot | None) -> Play | None:
        """What a click there would try with the card that is picked up."""
        fight, held = self.fight, self.view.selected
        if fight is None or held is None or spot is None or spot.kind not in layout.ON_THE_FIELD:
            return None
        if not fight.design._rulebook.cards[held.key].is_aimed:
            return Play(held.key)
        return Play(held.key, spot.number) if spot.number else None

    def click(self, spot: Spot | None) -> None:
        view, kind = self.view, spot and spot.kind
        if kind == "page":
            self.view = view._replace(page=view.page + 1, selected=None)
        elif kind == "pile" or view.open_pile is not None:
            pile = spot.key if spot and kind == "pile" and spot.key != view.open_pile else None
            self.view = view._replace(open_pile=pile, selected=None, page=0)
        elif spot is None:
            return
        elif kind == "card":
            self._pick_up(spot)
        elif action := spot.key if kind == "option" else self.play_at(spot):
            self._require_turn()
            if isinstance(action, Play) and (reason := self.why_not(action)):
                raise IllegalActionError(reason)
            self.play(action)
            self.clear_selection()
        elif kind == "fighter" and spot.number:
            self._require_free_hand()
            raise IllegalActionError("First click a card, and then the enemy to play it.")

    def why_not(self, action: Play) -> str | None:
        assert self.fight is not None
        if action.target and not self.fight.enemies[action.target - 1].health:
            return "That enemy has fallen. Choose another."
        return refusal(self.fight, action)

    def why_unplayable(self, card: str) -> str | None:
        return None if self._plays(card) else self.why_not(Play(card))

    def _plays(self, card: str) -> list[Play]:
        legal = self.fight.legal_actions() if self.fight else []
        return [each for each in legal if isinstance(each, Play) and each.card == card]

    def _pick_up(self, spot: Spot) -> None:
        self._require_turn()
        if reason := self.why_unplayable(spot.key):
            raise IllegalActionError(reason)
        self.view = self.view._replace(selected=None if spot == self.view.selected else spot)

    def _targets(self) -> list[Spot]:
        """Where the card that is picked up can be played, from left to right."""
        fight, held = self.fight, self.view.selected
        if fight is None or held is None:
            return []
        if not fight.design._rulebook.cards[held.key].is_aimed:
            return [Spot("field")]
        spots = (Spot("fighter", "", place) for place in self._columns())
        return [spot for spot in spots if not self.why_not(Play(held.key, spot.number))]

    def press(self, spot: Spot | None) -> None:
        """A click from the keyboard. A card that it picks up is pointed at its first target."""
        self.click(spot)
        if self.view.selected == spot and (targets := self._targets()):
            self.point_at(targets[0])

    def press_number(self, number: int) -> None:
        """From 1: an enemy if the card in hand needs one of several, and else a card."""
        if (held := self.view.selected) and any(each.target for each in self._plays(held.key)):
            for place in self._columns()[number - 1 : number]:
                self.click(Spot("fighter", "", place))
            return
        for spot in self._choices()[number - 1 : number]:
            self.point_at(spot)
            if spot.kind == "card":
                self.press(spot)

    def _choices(self) -> list[Spot]:
        """The cards, and then any button."""
        spots = (spot for spot in self.drawing.areas if spot.kind in ("card", "option"))
        return sorted(spots, key=lambda spot: spot.kind == "option" and " " not in spot.key)

    def step_cursor(self, across: int, down: int) -> None:
        """Left and right go through everything in turn, or through a card's targets."""
        areas, here = self.drawing.areas, self.view.pointed
        spots = self._targets() or [*areas]
        if here not in spots:
            self.point_at([*self._targets(), *self._choices(), *spots][0])
        elif across or self.view.selected:
            self.point_at(spots[(spots.index(here) + across + down) % len(spots)])
        else:
            x, y = areas[here].centre
            ways = {
                spot: (at.centre[0] - x, down * (at.centre[1] - y)) for spot, at in areas.items()
            }
            beyond = {spot: 2 * abs(dx) + dy for spot, (dx, dy) in ways.items() if dy > 1}
            self.point_at(min(beyond, key=beyond.__getitem__, default=here))

    @property
    def can_cancel(self) -> bool:
        return self.view.selected is not None or self.view.open_pile is not None

    def cancel(self) -> None:
        self.view = View(is_enemy_acting=self.view.is_enemy_acting)

    @property
    def can_end_turn(self) -> bool:
        return End() in self.match.legal_actions() and not self.view.is_enemy_acting

    def end_turn(self) -> None:
        """Nothing is played until `let_enemy_act`, so that there can be a pause."""
        self._require_free_hand()
        if not self.can_end_turn:
            raise IllegalActionError("There is no turn to end between fights.")
        self.view = View(is_enemy_acting=True)

    def let_enemy_act(self) -> str:
        self.play(End())
        self.clear_selection()
        return self.match.log[-1]

    def _require_turn(self) -> None:
        self._require_own_match()
        if self.match.is_over:
            what = "fight" if isinstance(self.match, Fight) else "run"
            raise IllegalActionError(f"The {what} is over. Restart, or undo to try something else.")
        if self.view.is_enemy_acting:
            raise IllegalActionError("Wait: the enemy is acting.")

    def _require_free_hand(self) -> None:
        self._require_turn()
        if self.fight and self.fight.choice:
            raise IllegalActionError(f"First choose a card below. {choice_text(self.fight)}")
