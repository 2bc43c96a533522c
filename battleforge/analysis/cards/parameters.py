"""The numbers of an encounter."""

from typing import Any

from battleforge.analysis.parameters.parameters import Parameters, Steps, parameters_of
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.entries import Rules


@parameters_of.register(Encounter)
class EncounterParameters(Parameters[Encounter]):
    ENTRY_TABLES = ("cards", "heroes", "enemies")

    def _is_in_play(self, steps: Steps) -> bool:
        design = self.design
        deck = design.heroes[design.hero].deck
        if steps[-1] == "times" and self.value(".".join([*steps[:-1], "type"])) != "hit":
            return False
        match steps:
            case ("rules", cap) if cap.endswith("_cap"):
                return bool(getattr(design.rules, cap) != getattr(Rules(), cap))
            case ("max_rounds",) | ("rules", _):
                return True
            case ("cards", card, *_):
                return deck.get(card, 0) > 0
            case ("heroes", hero, *_):
                return hero == design.hero
            case ("enemies", enemy, *rest):
                return enemy == design.enemy and not {"rolls", "loop_to"} & {*rest}
        return False

    def value(self, path: str) -> Any:
        match path.split("."):
            case ["heroes", hero, "deck", card] if hero in self.design.heroes:
                if card in self.design.cards:
                    return self.design.heroes[hero].deck.get(card, 0)
        return super().value(path)

    def label(self, path: str) -> str:
        match path.split("."):
            case ["heroes", hero, "deck", card]:
                owner = "" if hero == self.design.hero else f" for {self.label(f'heroes.{hero}')}"
                return f"Copies of {self.label(f'cards.{card}')}{owner}"
            case ["rules", rule]:
                return super().label(rule)
        return super().label(path)
