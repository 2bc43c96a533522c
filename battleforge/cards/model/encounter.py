"""The encounter: cards, heroes and enemies, the designer's own rules, and who fights."""

from collections.abc import Container, Hashable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, ClassVar

from pydantic import Field, ValidationInfo, field_validator

from battleforge.cards.model.effects import Effect, OneOrMoreIds, as_ids
from battleforge.cards.model.entries import (
    ENTRY_MODELS,
    KIND_OF,
    Card,
    Combat,
    Enemy,
    Hero,
    Rules,
    StatKind,
    Stats,
    Trigger,
)
from battleforge.core.frozen import FrozenDict
from battleforge.core.model.designs import Solitaire
from battleforge.core.model.fields import Hint, Notes
from battleforge.core.model.file_model import Data, Id, Whole, fields_by_key
from battleforge.core.model.own_stats import Checks, Declared, NumberTable, OwnValue, table_of
from battleforge.core.model.references import respelt
from battleforge.core.model.targets import Targets, flattened, shared_metrics
from battleforge.core.model.tweaks import as_table, respelt_path
from battleforge.core.supplied import supplied
from battleforge.core.text.words import counted, listed, spelt_as
from battleforge.formulas.tweaks import write_out_cell

if TYPE_CHECKING:
    from pandas import DataFrame

    from battleforge.cards.exact.solver import Solution
    from battleforge.cards.model.programs import Programs
    from battleforge.cards.rules.match import Fight
    from battleforge.cards.rules.rulebook import Rulebook

HERO, ENEMY = "hero", "enemy"
# What formulas call the numbers that every fighter has.
FIGHTER_NUMBERS = ("health", "block", "strength", "vulnerable", "weak", "full_health", "is_hero")


class Encounter(Solitaire):
    """A fight to play, simulate or solve. Immutable: `tweak` returns a changed copy."""

    FORMAT: ClassVar[str] = "battleforge.encounter/1"
    NOUN: ClassVar[str] = "encounter"
    RULES_VERSION: ClassVar[int] = 1

    hero: Annotated[Id, Hint(refers_to="heroes")]
    enemy: Annotated[
        OneOrMoreIds, Hint(help="One, or a list of up to five", refers_to="enemies", control="ids")
    ]
    max_rounds: Annotated[
        Whole, Hint(label="round limit", help="After it, a fight is undecided", span=(1, 100))
    ] = 50
    targets: Targets = FrozenDict()
    rules: Annotated[Rules, Hint(help="The hand, the caps and the tokens")] = Rules()
    stats: Annotated[Stats, Hint(help="Stats of your own. A fighter's are its statuses.")] = Stats()
    own_tables: Annotated[
        FrozenDict[Id, NumberTable],
        Field(alias="tables"),
        Hint(noun="table", control="tables", help="Numbers that formulas look up by name."),
    ] = FrozenDict()
    combat: Annotated[Combat, Hint(help="Formulas for hits and for block.")] = Combat()
    triggers: Annotated[
        FrozenDict[Id, Trigger],
        Hint(noun="trigger", help="They run for everyone, in this order.", is_ordered=True),
    ] = FrozenDict()
    relics: Annotated[
        FrozenDict[Id, Trigger],
        Hint(noun="relic", help="Triggers for a hero who has them.", is_ordered=True),
    ] = FrozenDict()
    cards: Annotated[FrozenDict[Id, Card], Hint(noun="card")]
    heroes: Annotated[FrozenDict[Id, Hero], Hint(noun="hero")]
    enemies: Annotated[FrozenDict[Id, Enemy], Hint(noun="enemy")]
    notes: Notes = None

    @field_validator(*KIND_OF, mode="wrap")
    @classmethod
    def _checked_entries(cls, table: object, _: object, info: ValidationInfo) -> object:
        """What an entry may hold depends on `stats`, which is read first."""
        kind, model = KIND_OF[str(info.field_name)], ENTRY_MODELS[str(info.field_name)]
        checks = Checks(kind, getattr(info.data.get("stats"), kind, None))
        if isinstance(table, Mapping):
            keys = fields_by_key(model)
            _refuse_starting_numbers(table if kind == "fighter" else {}, keys)
            table = {name: checks.entry((name,), entry, keys) for name, entry in table.items()}
        return checks.validated(lambda: table_of(model).validate_python(table))

    @property
    def team_ids(self) -> tuple[str, ...]:
        return HERO, ENEMY

    @property
    def metrics(self) -> list[str]:
        return [*shared_metrics(self.team_ids), "health_left", "damage_per_energy"]

    @supplied
    def start(self, first: str | None = None, seed: int = 0) -> "Fight":
        """A new fight, with the first hand drawn. The hero always begins."""
        raise NotImplementedError

    @supplied
    def solve(self, effort: int = 1) -> "Solution":
        """The hero's exact chance under best play, as `.win_probability`.

        It refuses an encounter that would take more than a few seconds, or that uses a rule which
        it cannot take. `effort=10` allows ten times the work, and the memory.
        """
        raise NotImplementedError

    @supplied
    def tables(self) -> "dict[str, DataFrame]":
        """Its cards, heroes, enemies, their actions and all the rest, as DataFrames."""
        raise NotImplementedError

    @supplied
    def with_tables(self, **tables: "DataFrame") -> "Encounter":
        """A copy with whole tables replaced, as in `with_tables(cards=frame)`."""
        raise NotImplementedError

    @property
    def _group(self) -> tuple[str, ...]:
        """The enemies that the fight begins with."""
        return as_ids(self.enemy)

    def _reserved_stats(self, kind: StatKind) -> set[str]:
        models = (model for table, model in ENTRY_MODELS.items() if KIND_OF[table] == kind)
        keys = (key for model in models for key in fields_by_key(model))
        return {"id", *keys, *FIGHTER_NUMBERS * (kind == "fighter")}

    def _declared(self, kind: StatKind) -> Declared:
        """The own stats of one kind, with their defaults. A reserved name declares nothing."""
        given = getattr(self.stats, kind)
        taken = self._reserved_stats(kind) if given else ()
        return {name: each for name, each in given.items() if name not in taken}

    def _own_stats(self, entry: Card | Hero | Enemy) -> dict[str, OwnValue]:
        declared = self._declared("card" if isinstance(entry, Card) else "fighter")
        return {name: entry.own.get(name, default) for name, default in declared.items()}

    def _effect_lists(self) -> Iterator[tuple[str, tuple[Effect, ...]]]:
        """Every one, with the path of its owner."""
        for table in ("cards", "triggers", "relics"):
            for name, entry in getattr(self, table).items():
                yield f"{table}.{name}", entry.effects
        for name, enemy in self.enemies.items():
            for position, action in enumerate(enemy.actions):
                yield f"enemies.{name}.actions.{position}", action.effects

    @cached_property
    def _programs(self) -> "Programs":
        return self._build_programs()

    @supplied
    def _build_programs(self) -> "Programs":
        raise NotImplementedError

    @cached_property
    def _rulebook(self) -> "Rulebook":
        return self._build_rulebook()

    @supplied
    def _build_rulebook(self) -> "Rulebook":
        raise NotImplementedError

    def _data_under(self, overlay: Data) -> Data:
        data = self.to_data()
        if any("." in metric for metric in as_table(overlay.get("targets"))):
            data["targets"] = flattened(data["targets"])  # as the overlay writes them
        changes = respelt(as_table(overlay.get("enemies")), data["enemies"])
        for name, enemy in data["enemies"].items():
            if as_table(changes.get(name)).get("pattern", "track") != "track":
                enemy.pop("loop_to", None)
        return data

    def _identity(self) -> Hashable:
        return super()._identity(), tuple(self.triggers), tuple(self.relics)  # they run in order

    def _assign(self, data: Data, steps: list[str], value: object) -> None:
        steps, cards = respelt_path(data, steps), as_table(data.get("cards"))
        declared = as_table(data.get("stats"))
        match steps:
            case ["heroes", hero, "deck", card] if spelt_as(card, cards) in cards:
                # Any card may join a deck, though a new key is otherwise taken for a typo.
                deck = as_table(as_table(data.get("heroes")).get(hero)).get("deck")
                as_table(deck).setdefault(spelt_as(card, cards), 0)
            case ["stats", kind, stat] if value is not None:
                as_table(declared.get(kind)).setdefault(stat, value)
            case ["tables", name] if value is not None:
                as_table(data.get("tables")).setdefault(name, value)
            case ["tables", _, _, *_] if value is not None:
                write_out_cell(data, steps[1:], value, ((k, t) for t, k in KIND_OF.items()))
            case [table, name, _] if table in KIND_OF:
                entry = as_table(as_table(data.get(table)).get(name))
                own = as_table(declared.get(KIND_OF[table])).keys()
                for stat in own - fields_by_key(ENTRY_MODELS[table]).keys():
                    entry.setdefault(stat, None)  # so that a path may lead to one that it lacks
        super()._assign(data, steps, value)

    def __repr__(self) -> str:
        deck = self.heroes[self.hero].deck if self.hero in self.heroes else FrozenDict()
        hero = f"{self.hero} with {counted(sum(deck.values()), 'card')}"
        return f"<Encounter {self.id}: {hero} against {listed(self._group)}{self._provenance()}>"


def _refuse_starting_numbers(fighters: Mapping[str, object], keys: Container[str]) -> None:
    for name, fighter in fighters.items():
        for key in (key for key in as_table(fighter) if key in FIGHTER_NUMBERS and key not in keys):
            raise ValueError(
                f"{name} cannot begin with `{key}`. Give it with a trigger on fight_start, whose "
                f"`when` is \"unit.id == '{name}'\""
            )
