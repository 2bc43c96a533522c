"""A catalog's `[[checks]]`: worked examples from a rule book, which change nothing in play."""

from typing import Annotated

from pydantic import PlainSerializer, PlainValidator, StrictBool

from battleforge.core.frozen import FrozenDict
from battleforge.core.model.fields import Hint, Notes
from battleforge.core.model.file_model import FileModel, Id, Name, Whole, is_number, whole
from battleforge.core.model.own_stats import StatDefault, is_number_stat
from battleforge.core.model.tweaks import plain
from battleforge.core.text.words import shown


def _figure(value: object) -> object:
    if not is_number(value := whole(value)):
        advice = ". Write a chance of 35% as 0.35" * ("%" in str(value))
        raise ValueError(f"expected a number, but found {shown(value)}{advice}")
    return value


def _span(value: object) -> object:
    ends = tuple(map(whole, value if isinstance(value, list | tuple) else [value]))
    if len(ends) not in (1, 2) or not all(map(is_number_stat, ends)):
        raise ValueError(f"expected a whole number or [least, most], but found {shown(value)}")
    return ends if len(ends) == 2 else ends[0]


Figure = Annotated[int | float, PlainValidator(_figure), PlainSerializer(plain)]
Span = Annotated[int | tuple[int, int], PlainValidator(_span), PlainSerializer(plain)]

EXPECTED_KEYS = (
    "in_reach",
    "damage",
    "hit",
    "strikes",
    "strikes_back",
    "dealt",
    "taken",
    "kill",
    "death",
)


class Check(FileModel):
    """What it names is looked up only when it runs, so it never stops a design from playing."""

    name: Annotated[Name | None, Hint(unset="Name this check")] = None
    attacker: Annotated[Id, Hint(refers_to="archetypes")]
    weapon: Annotated[Id | None, Hint(refers_to="weapons")] = None
    defender: Annotated[Id, Hint(refers_to="archetypes")]
    terrain: Annotated[Id | None, Hint(refers_to="terrain")] = None
    attacker_terrain: Annotated[Id | None, Hint(refers_to="terrain")] = None
    attacker_stats: FrozenDict[Id, StatDefault] | None = None
    defender_stats: FrozenDict[Id, StatDefault] | None = None
    distance: Whole | None = None
    round: Whole | None = None

    in_reach: StrictBool | None = None
    damage: Span | None = None
    hit: Figure | None = None
    strikes: Span | None = None
    strikes_back: Span | None = None
    dealt: Figure | None = None
    taken: Figure | None = None
    kill: Figure | None = None
    death: Figure | None = None
    notes: Notes = None
