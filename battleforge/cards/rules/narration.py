"""What one action did, in words. It never names a card that was drawn."""

from collections import Counter
from collections.abc import Iterator, Sequence

from battleforge.cards.model.encounter import Encounter
from battleforge.core.text.words import capitalised, counted, listed
from battleforge.formulas.evaluation import Entry


def stat_name(stat: str) -> str:
    return capitalised(stat.replace("_", " "))


def fighter_names(design: Encounter, fighters: Sequence[Entry]) -> list[str]:
    """By place. Enemies of one name are told apart by their places."""
    names = [design._rulebook.enemies[each["id"]].name for each in fighters[1:]]
    told_apart = [
        f"{name} {place}" if names.count(name) > 1 else name for place, name in enumerate(names, 1)
    ]
    return [design._rulebook.hero_name, *told_apart]


class Story:
    """It has a sentence for each part of the action, from how the fighters differ at its end."""

    def __init__(self, design: Encounter, fighters: list[Entry]) -> None:
        self._design, self._fighters = design, fighters
        self._sentences: list[str] = []
        self._title, self._actor, self._is_always_told = "", 0, False
        self._clear()

    def _clear(self) -> None:
        self._before = [dict(each) for each in self._fighters]
        self.blocked: Counter[int] = Counter()  # by place
        self.drawn = self.energy = 0
        self.moves: Counter[tuple[str, str]] = Counter()  # a phrase with a gap, and its card
        self.causes: dict[str, None] = {}  # the relics that ran

    def begin(self, title: str, actor: int = 0, is_always_told: bool = False) -> None:
        self.end()
        self._title, self._actor, self._is_always_told = title, actor, is_always_told

    def end(self) -> None:
        """What happens from here to the next `begin` goes untold."""
        if self._title and ((changes := self._changes()) or self._is_always_told):
            causes = f", with {listed(self.causes)}" * bool(self.causes)
            self._sentences.append(f"{self._title}{causes}: {changes or 'nothing changes'}.")
        self._title = ""
        self._clear()

    def say(self, sentence: str) -> None:
        self.end()
        self._sentences.append(sentence)

    def text(self) -> str:
        self.end()
        return " ".join(self._sentences)

    def _changes(self) -> str:
        names = fighter_names(self._design, self._fighters)
        places = sorted(range(len(names)), key=lambda place: place == self._actor)
        told = ((names[place], [*self._of_fighter(place)]) for place in places)
        return "; ".join(f"{name} {listed(what)}" for name, what in told if what)

    def _of_fighter(self, place: int) -> Iterator[str]:
        after = self._fighters[place]
        if place >= len(self._before):
            yield "joins the fight" + " and is defeated" * (after["health"] == 0)
            return
        before = self._before[place]
        if self.blocked[place]:
            yield f"blocks {self.blocked[place]}"
        yield from _change(after["health"] - before["health"], "health")
        if after["health"] == 0 < before["health"]:
            yield "is defeated"
            return
        yield from _change(after["full_health"] - before["full_health"], "full health")
        yield from _change(after["block"] - before["block"] + self.blocked[place], "Block")
        yield from _change(after["strength"] - before["strength"], "Strength")
        for stat in ("vulnerable", "weak", *self._design._declared("fighter")):
            # A status that wears off shows on the table, and would fill the log.
            if after[stat] != before[stat] and abs(after[stat]) > abs(before[stat]):
                is_truth = isinstance(self._design.stats.fighter.get(stat), bool)
                yield f"now has {'' if is_truth else f'{after[stat]} '}{stat_name(stat)}"
        if place == 0:
            yield from self._of_cards()

    def _of_cards(self) -> Iterator[str]:
        yield from _change(self.energy, "energy")
        for (phrase, card), copies in self.moves.items():
            name = self._design._rulebook.cards[card].name
            yield phrase.format(name if copies == 1 else f"{copies} copies of {name}")
        if self.drawn:
            yield f"draws {counted(self.drawn, 'card')}"


def _change(amount: int, what: str) -> Iterator[str]:
    if amount:
        yield f"{'gains' if amount > 0 else 'loses'} {abs(amount)} {what}"
