"""The tables of a catalog in which a designer writes their own rules."""

from typing import Annotated, Literal

from pydantic import StrictBool, model_validator

from battleforge.core.frozen import FrozenDict
from battleforge.core.model.fields import Hint, Notes, PartNotes
from battleforge.core.model.file_model import FileModel, Id
from battleforge.core.model.own_stats import Formula, StatDefault

StatKind = Literal["unit", "weapon", "terrain"]
STAT_KINDS: tuple[StatKind, ...] = ("unit", "weapon", "terrain")
TABLE_OF: dict[StatKind, str] = {"unit": "archetypes", "weapon": "weapons", "terrain": "terrain"}

Moment = Literal["turn_start", "turn_end", "move", "kill"]
Actions = Literal["any_two", "move_then_act", "move_and_act"]
Order = Literal["sides", "alternate", "initiative"]
Behaviour = Literal["rush", "guard", "hold"]
Declarations = Annotated[FrozenDict[Id, StatDefault], Hint(control="stats")]

ACTIONS_WORDS = FrozenDict(
    {
        "any_two": "any two actions",
        "move_then_act": "move, then act",
        "move_and_act": "move and act, in either order",
    }
)
ORDER_WORDS = FrozenDict(
    {
        "sides": "a whole team at a time",
        "alternate": "one unit of each team in turn",
        "initiative": "one unit at a time, by initiative",
    }
)
BEHAVIOUR_WORDS = FrozenDict(
    {
        "rush": "rush: seeks out the enemy",
        "guard": "guard: moves only to attack",
        "hold": "hold: never moves",
    }
)

USUAL_STRIKE = "damage = max(1, unit.attack - target.defense - target.terrain.defense)"
USUAL_PREFERENCE = "1000 * (kill >= 50) + 2 * dealt - taken"


class Stats(FileModel):
    """Each stat's default, which gives its type too."""

    unit: Declarations = FrozenDict()
    weapon: Declarations = FrozenDict()
    terrain: Declarations = FrozenDict()
    notes: PartNotes = None


def formula_hint(says: str, initial: object = None, unset: str = "") -> Hint:
    return Hint(help=says, control="formula", initial=initial, unset=unset)


class Combat(FileModel):
    strike: Annotated[Formula, formula_hint("One strike. It sets damage", USUAL_STRIKE)]
    reach: Annotated[Formula, formula_hint("May unit attack target with weapon?")] = "distance == 1"
    counter: Annotated[Formula, formula_hint("May unit, when attacked, strike back?")] = False
    strikes: Annotated[Formula, formula_hint("How many strikes unit has")] = 1
    priority: Annotated[Formula, formula_hint("The higher strikes first")] = 0
    burst: Annotated[Formula, formula_hint("How many strikes unit makes in a row")] = 1
    free_strike: Annotated[Formula, formula_hint("May unit strike at one who leaves?")] = False
    notes: PartNotes = None


class Trigger(FileModel):
    on: Annotated[Moment, Hint(help="When it runs")]
    script: Annotated[Formula, formula_hint("What it does", "unit.health += 1")]
    notes: Notes = None

    @model_validator(mode="before")
    @classmethod
    def _not_as_for_cards(cls, data: object) -> object:
        if isinstance(data, dict) and "when" in data:
            raise ValueError("in tactics a trigger has no `when`. Begin its script with an `if`")
        if isinstance(data, dict) and data.get("on") in ("hit", "harm", "damaged", "attack"):
            raise ValueError(
                "no trigger runs on a hit. Put those lines in `combat.strike`, which can change "
                "both `unit` and `target`"
            )
        return data


class Movement(FileModel):
    cost: Annotated[
        Formula | None,
        formula_hint("For unit to enter terrain. At 0 it cannot", unset="terrain.move_cost"),
    ] = None
    through_friends: Annotated[StrictBool, Hint(help="May a unit pass through friends?")] = False
    zone_of_control: Annotated[Formula, formula_hint("Must unit stop beside target?")] = False
    notes: PartNotes = None


class Turn(FileModel):
    actions: Annotated[
        Actions, Hint(help="What a unit may do in its turn", words=ACTIONS_WORDS)
    ] = "any_two"
    order: Annotated[Order, Hint(help="Who has a turn", words=ORDER_WORDS)] = "sides"
    initiative: Annotated[
        Formula | None,
        formula_hint("The highest goes first", unset="by lot; or try d20 + unit.speed"),
    ] = None
    notes: PartNotes = None
