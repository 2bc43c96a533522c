"""The tables of a catalog in which a designer writes their own rules."""

from typing import Annotated, Literal

from battleforge.core.frozen import FrozenDict
from battleforge.core.model.fields import Hint, Notes, PartNotes
from battleforge.core.model.file_model import FileModel, Id
from battleforge.core.model.own_stats import Formula, StatDefault

StatKind = Literal["unit", "weapon", "terrain"]
STAT_KINDS: tuple[StatKind, ...] = ("unit", "weapon", "terrain")
TABLE_OF: dict[StatKind, str] = {"unit": "archetypes", "weapon": "weapons", "terrain": "terrain"}

Moment = Literal["turn_start", "turn_end", "move", "kill"]
Declarations = Annotated[FrozenDict[Id, StatDefault], Hint(control="stats")]

USUAL_STRIKE = "damage = max(1, unit.attack - target.defense - target.terrain.defense)"


class Stats(FileModel):
    """Each stat's default, which gives its type too."""

    unit: Declarations = FrozenDict()
    weapon: Declarations = FrozenDict()
    terrain: Declarations = FrozenDict()
    notes: PartNotes = None


def _formula(says: str, initial: object = None) -> Hint:
    return Hint(help=says, control="formula", initial=initial)


class Combat(FileModel):
    strike: Annotated[Formula, _formula("One strike. It sets damage", USUAL_STRIKE)]
    reach: Annotated[Formula, _formula("May unit attack target with weapon?")] = "distance == 1"
    counter: Annotated[Formula, _formula("May unit, when attacked, strike back?")] = False
    strikes: Annotated[Formula, _formula("How many strikes unit has")] = 1
    priority: Annotated[Formula, _formula("The higher strikes first")] = 0
    burst: Annotated[Formula, _formula("How many strikes unit makes in a row")] = 1
    free_strike: Annotated[Formula, _formula("May unit strike at one who leaves?")] = False
    notes: PartNotes = None


class Trigger(FileModel):
    on: Annotated[Moment, Hint(help="When it runs")]
    script: Annotated[Formula, _formula("What it does", "unit.health += 1")]
    notes: Notes = None
