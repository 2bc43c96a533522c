"""What an encounter offers to formulas at each place, and its formulas once they are checked."""

from collections.abc import Mapping
from typing import Any, get_args

from battleforge.cards.model.effects import Effect, EffectType
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.entries import CardKind, Enemy, Moment, StatKind
from battleforge.cards.model.limits import MAX_NUMBER
from battleforge.core.frozen import FrozenDict
from battleforge.core.supplied import supplies
from battleforge.formulas.documents import Formulas, own_type
from battleforge.formulas.scripts import Written
from battleforge.formulas.vocabulary import (
    Entry,
    Group,
    Kind,
    Number,
    Place,
    Type,
    Vocabulary,
    Word,
)

AMOUNT = "amount"
BLANK = ""  # the id and the kind of the card where none is concerned, and `last` at first
BLOCK_CAP = "block cap"  # of each fighter. No formula can name it
PILES = ("hand", "draw_pile", "discard_pile", "exhaust_pile")
CAN_LOWER_AMOUNT = ("harm", "afflict")

_NAMES: dict[str, Type] = {
    **dict.fromkeys(("unit", "target"), Entry("fighter")),
    **dict.fromkeys(("friends", "enemies"), Group("fighter")),
    "card": Entry("card"),
    **dict.fromkeys((*PILES, "deck"), Group("card")),
    **dict.fromkeys(("energy", "paid", "played", "round"), Number()),
}
_WITH_AMOUNT = _NAMES | {AMOUNT: Number()}
_SLIPS = {
    "X": "only a `cost` can be X. For the energy that it took, write `paid`.",
    "c": "there is no `c` here. Write `card`, or count a pile, as in `sum(1 for c in hand)`.",
    **dict.fromkeys(("distance", "sees"), "a fight has no board, so nobody is near or far."),
    "fighter.energy": "only the hero has energy. Write just `energy`.",
    "fighter.intent": "formulas cannot read an intent. Let an enemy's action set an own stat.",
    "card.cost": "formulas cannot read a cost. Write `paid` for the card in play, or declare "
    "a stat such as `price` under [stats.card].",
    "energy =": "a script cannot set `energy`. Use an effect of the type energy.",
    "amount =": "only a trigger on harm or afflict can lower `amount`. Choose another name.",
    **{
        f"{name}()": f"`{name}` is no function. Add an effect of that type to `effects`."
        for name in get_args(EffectType)
    },
}
PLAIN_PLACE = Place(FrozenDict(_NAMES))
VALUE_PLACE = Place(FrozenDict(_NAMES | {"value": Number()}))


def effect_place(key: str, on: Moment | None) -> Place:
    """For a key of an effect, or a trigger's `when`. `on` is None outside triggers."""
    names = FrozenDict(_WITH_AMOUNT if on in (*CAN_LOWER_AMOUNT, "hit", "block") else _NAMES)
    results = (AMOUNT,) * (key == "script" and on in CAN_LOWER_AMOUNT)
    return Place(names, has_dice=key != "where", is_script=key == "script", results=results)


def weight_place(enemy: Enemy) -> Place:
    ids = frozenset([BLANK, *(action.id for action in enemy.actions if action.id)])
    return Place(FrozenDict(_NAMES | {"last": Word(ids, ids), "streak": Number()}))


class Programs(Formulas):
    """A key that holds a plain number has none."""

    def __init__(self, encounter: Encounter) -> None:
        super().__init__(_vocabulary(encounter))
        for key, place in (
            ("hit", VALUE_PLACE),
            ("block", VALUE_PLACE),
            ("keep_block", PLAIN_PLACE),
        ):
            self._add_formula(f"combat.{key}", getattr(encounter.combat, key), place)
        for table in ("triggers", "relics"):
            for name, trigger in getattr(encounter, table).items():
                path = f"{table}.{name}"
                self._add_formula(f"{path}.when", trigger.when, effect_place("when", trigger.on))
                self._add_effects(path, trigger.effects, trigger.on)
        for name, card in encounter.cards.items():
            cost = "energy" if card.takes_all_energy else card.cost
            self._add_formula(f"cards.{name}.cost", cost, PLAIN_PLACE)
            self._add_formula(f"cards.{name}.playable", card.playable, PLAIN_PLACE)
            self._add_effects(f"cards.{name}", card.effects)
        for name, enemy in encounter.enemies.items():
            for position, action in enumerate(enemy.actions):
                path = f"enemies.{name}.actions.{position}"
                self._add_formula(f"{path}.weight", action.weight, weight_place(enemy))
                self._add_effects(path, action.effects)

    def _add_effects(
        self, owner: str, effects: tuple[Effect, ...], on: Moment | None = None
    ) -> None:
        for position, effect in enumerate(effects):
            for key, written in effect.formulas().items():
                if not isinstance(written, int) or key == "script":
                    self._add(f"{owner}.effects.{position}.{key}", written, effect_place(key, on))

    def _add_formula(self, path: str, written: Written | None, place: Place) -> None:
        if written is not None and not isinstance(written, int):
            self._add(path, written, place)


@supplies(Encounter._build_programs)
def _build(encounter: Encounter) -> Programs:
    return Programs(encounter)


def _vocabulary(encounter: Encounter) -> Vocabulary:
    rules, fighters = encounter.rules, [*encounter.heroes.items(), *encounter.enemies.items()]
    fighter: dict[str, Type] = {
        "health": Number(True, 0, "full_health"),
        "full_health": Number(True, 1, MAX_NUMBER),
        "block": Number(True, 0, BLOCK_CAP),
        "strength": Number(True, -MAX_NUMBER, rules.strength_cap),
        "vulnerable": Number(True, 0, rules.vulnerable_cap),
        "weak": Number(True, 0, rules.weak_cap),
        "is_hero": Number(),
    }
    in_use = frozenset(card.kind for card in encounter.cards.values())
    card = {"kind": Word(frozenset([BLANK, *get_args(CardKind)]), in_use)}
    kinds = {
        "fighter": _kind(encounter, "fighter", fighters, fighter),
        "card": _kind(encounter, "card", [*encounter.cards.items()], card),
    }
    return Vocabulary(
        FrozenDict(kinds), encounter.own_tables, frozenset(_WITH_AMOUNT), FrozenDict(_SLIPS)
    )


def _kind(
    encounter: Encounter,
    kind: StatKind,
    entries: list[tuple[str, Any]],
    built_in: Mapping[str, Type],
) -> Kind:
    declared, given = encounter._declared(kind), [encounter._own_stats(each) for _, each in entries]
    ids = frozenset(name for name, _ in entries)
    own = {name: own_type(name, declared, given, given) for name in declared}
    stats = {"id": Word(ids | {BLANK}, ids), **built_in, **own}
    return Kind(FrozenDict(stats), is_word=kind == "card")
