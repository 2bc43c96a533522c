"""What tactics offers to formulas at each place, and a catalog's formulas once they are checked."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from battleforge.core.frozen import FrozenDict
from battleforge.core.model.own_stats import Declared
from battleforge.formulas.documents import Formulas, own_type
from battleforge.formulas.scripts import Written
from battleforge.formulas.tree import Name, OnBoard, Program, SetName, SetStat, Stat, Statement
from battleforge.formulas.vocabulary import (
    Entry,
    Group,
    Kind,
    Number,
    Place,
    Table,
    Type,
    Vocabulary,
    Word,
)
from battleforge.tactics.model.limits import MAX_NUMBER
from battleforge.tactics.model.own_rules import Combat, Moment, StatKind, Trigger

DAMAGE = "damage"
NO_WEAPON = ""  # the id of the blank one

_OF_ONE: dict[str, Type] = {
    "unit": Entry("unit"),
    "round": Number(),
    **dict.fromkeys(("friends", "enemies"), Group("unit")),
}
_OF_TWO: dict[str, Type] = {"unit": Entry("unit"), "target": Entry("unit"), "distance": Number()}
_OF_TWO |= _OF_ONE
_ARMED: dict[str, Type] = {"weapon": Entry("weapon"), "attacking": Number(), "free": Number()}
_ARMED = _OF_TWO | _ARMED
_BOTH_ARMED = FrozenDict(_ARMED | {"target_weapon": Entry("weapon")})

COMBAT_PLACES = {
    "reach": Place(FrozenDict(_ARMED)),
    "counter": Place(_BOTH_ARMED),
    "strikes": Place(_BOTH_ARMED, has_dice=True),
    "priority": Place(_BOTH_ARMED),
    "burst": Place(_BOTH_ARMED),
    "strike": Place(_BOTH_ARMED, has_dice=True, is_script=True, results=(DAMAGE,)),
    "free_strike": Place(_BOTH_ARMED),
}
EFFECT_PLACE = Place(FrozenDict(_OF_TWO), has_dice=True, is_script=True, results=(DAMAGE,))
COST, ZONE_OF_CONTROL, INITIATIVE = "movement.cost", "movement.zone_of_control", "turn.initiative"
ODDS_NAMES = ("dealt", "taken", "kill", "death")
PREFER_PLACE = Place(FrozenDict({**_BOTH_ARMED, **dict.fromkeys(ODDS_NAMES, Number())}))
FIELD_PLACES = {
    COST: Place(FrozenDict(_OF_ONE | {"terrain": Entry("terrain")})),
    ZONE_OF_CONTROL: Place(FrozenDict(_OF_TWO)),
    INITIATIVE: Place(FrozenDict(_OF_ONE), has_dice=True),
}
# Only some formulas have these, so a table may keep such a name until one of those is written.
LOCAL_NAMES = (DAMAGE, "terrain", *ODDS_NAMES)

_STAT = Number(can_be_set=True, least=0, most=MAX_NUMBER)
# What formulas call the parts of each kind of entry, but for `id` and a unit's `archetype`.
BUILT_IN_STATS: dict[StatKind, dict[str, Type]] = {
    "unit": {
        "health": Number(can_be_set=True, least=0, most="full_health"),
        "full_health": Number(),
        **dict.fromkeys(("attack", "defense", "speed"), _STAT),
        "moved": Number(),
        "terrain": Entry("terrain"),
    },
    "weapon": {},
    "terrain": dict.fromkeys(("defense", "cover", "move_cost"), Number()),
}

_PLACE = (
    "formulas cannot read or change where a unit stands. They have `distance(a, b)`, "
    "`sees(a, b)` and `unit.terrain`, so give the tiles that matter a terrain of their own."
)
_AIM = (
    "a script does not know which tile was aimed at. It has `target`, for each unit in the area, "
    "and that one's `distance` from the caster."
)
_SHOVE = "a script moves nobody. Only an ability does, with an effect of the type push or pull."
_SLIPS = FrozenDict(
    {
        **{f"unit.{key}": _PLACE for key in ("x", "y", "at", "position", "row", "column", "tile")},
        **dict.fromkeys(("tile", "centre", "center"), _AIM),
        **{f"{name}()": _SHOVE for name in ("push", "pull", "move", "retreat", "knockback")},
        "unit.facing": "formulas cannot read a facing. For flanking, count the friends beside the "
        "target, as in `sum(distance(u, target) == 1 for u in friends)`.",
        "unit.team": "formulas cannot read a team. Use `friends` and `enemies`, or declare a stat "
        "such as `faction` under [stats.unit].",
        **dict.fromkeys(
            ("unit.is_alive", "unit.alive"),
            "test `health > 0` instead. `friends` and `enemies` hold only the living.",
        ),
    }
)


def reads_groups(program: Program) -> bool:
    return not program.names_read.isdisjoint(("friends", "enemies"))


def sets_damage(script: Program) -> bool:
    return any(each.name == DAMAGE for each in script.all_of(SetName))


def prefer_path(team: str) -> str:
    return f"teams.{team}.prefer"


def trigger_place(on: Moment) -> Place:
    return Place(FrozenDict(_OF_TWO if on == "kill" else _OF_ONE), has_dice=True, is_script=True)


class Entries(NamedTuple):
    """Of one kind, the own stats of each by its id."""

    known: Mapping[str, Mapping[str, Any]]
    in_play: Collection[str]  # the ids of those that can come up


def vocabulary(
    stats: Mapping[StatKind, Declared],
    tables: Mapping[str, Table],
    entries: Mapping[StatKind, Entries],
    units: Mapping[str, Mapping[str, Any]],
) -> Vocabulary:
    """`entries` has the archetypes as its units, and `units` are those of a scenario."""
    kinds = {}
    for kind, (known, in_play) in entries.items():
        declared, is_unit = stats[kind], kind == "unit"
        more = [*units.values()] if is_unit else []
        given = [*known.values(), *more], [*(known[each] for each in in_play), *more]
        ids: dict[str, Type] = {"id": Word(frozenset([*known]), frozenset(in_play))}
        if is_unit:  # scenarios share a catalog, so any id may be meant
            ids = {"id": Word(None, frozenset(units)), "archetype": ids["id"]}
        built_in = BUILT_IN_STATS[kind] | ids
        own = {name: own_type(name, declared, *given) for name in declared}
        kinds[str(kind)] = Kind(
            FrozenDict(built_in | own), is_word=not is_unit, is_on_board=is_unit
        )
    return Vocabulary(FrozenDict(kinds), tables, frozenset(_BOTH_ARMED), _SLIPS)


class CombatPrograms(NamedTuple):
    reach: Program
    counter: Program
    strikes: Program
    priority: Program
    burst: Program
    strike: Program
    free_strike: Program


class TriggerProgram(NamedTuple):
    name: str
    on: Moment
    program: Program


class Programs(Formulas):
    def __init__(
        self,
        words: Vocabulary,
        combat: Combat | None,
        triggers: Mapping[str, Trigger],
        scripts: Mapping[tuple[str, str, int], Written],
        formulas: Mapping[str, Written],
        cost_words: Vocabulary,
    ) -> None:
        """`formulas` are the rest, by path. A cost is asked of terrain where nobody stands, too."""
        super().__init__(words)
        self.cost_words = cost_words
        self.combat = (
            None
            if combat is None
            else CombatPrograms(
                **{
                    key: self._add(f"combat.{key}", getattr(combat, key), place)
                    for key, place in COMBAT_PLACES.items()
                }
            )
        )
        self.triggers = [
            TriggerProgram(
                name,
                each.on,
                self._add(f"triggers.{name}.script", each.script, trigger_place(each.on)),
            )
            for name, each in triggers.items()
        ]
        # By table, id and position.
        self.scripts = {
            source: self._add("{}.{}.effects.{}.script".format(*source), script, EFFECT_PLACE)
            for source, script in scripts.items()
        }
        for path, written in formulas.items():
            place = FIELD_PLACES.get(path, PREFER_PLACE)
            self._add(path, written, place, cost_words if path == COST else None)
        self.cost, self.zone_of_control, self.initiative = map(self.by_path.get, FIELD_PLACES)

    @cached_property
    def asks_sight(self) -> bool:
        asked = (each for program in self.by_path.values() for each in program.all_of(OnBoard))
        return any(each.question == "sees" for each in asked)

    @cached_property
    def working_stats(self) -> frozenset[str]:
        """Those that only pass a value from one effect to the next. Players are not shown them.

        Whatever reads one has first set it afresh, for its own caster, in the same use.
        """
        runs: dict[object, list[Statement]] = {}
        for source, script in self.scripts.items():
            runs.setdefault(source[:2], []).extend(script.statements)
        lasting = {"health", "attack", "defense", "speed"}
        for program in (each for at, each in self.by_path.items() if ".effects." not in at):
            lasting |= {key for _, key in (*program.stats_read, *program.stats_set)}
        for statements in runs.values():
            fresh = set[str]()
            for statement in statements:
                for read in statement.all_of(Stat):
                    is_own = isinstance(read.owner, Name) and read.owner.name == "unit"
                    lasting |= set() if is_own and read.key in fresh else {read.key}
                if isinstance(statement, SetStat) and statement.owner == "unit":
                    fresh.add(statement.key)
        return frozenset((self.sets() & self.reads("unit")) - lasting)
