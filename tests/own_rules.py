"""Generated formulas, and catalogs and scenarios that use every part of a designer's own rules."""

from hypothesis import strategies as st

from battleforge.tactics.model.programs import COMBAT_PLACES, EFFECT_PLACE, trigger_place
from battleforge.tactics.model.scenario import Scenario
from tests import support
from tests.strategies import scenarios

WORDS = ("foot", "horse", "wing")
STATS = {
    "unit": {"skill": 2, "mark": 0, "flies": False, "gait": "foot", "tags": []},
    "weapon": {"might": 3, "is_long": False, "edge": "foot", "slays": []},
    "terrain": {"height": 0, "going": "foot"},
}
TABLES = {
    "bonus": 3,
    "day": [0, 2, -1],
    "pace": {"foot": 1, "horse": -2, "default": 4},
    "chart": {"foot": {"wing": 5, "default": 1}, "horse": 7, "default": {"default": 2}},
    "deep": [{"wing": [1, 2], "default": [3]}, {"default": [-4, 0, 9]}],
}
_UNIT_NUMBERS = ("health", "full_health", "attack", "defense", "speed", "moved", "skill", "mark")
_UNIT_NUMBERS += ("flies", "terrain.height", "terrain.defense", "terrain.cover")
_SET = ("health", "health", "attack", "defense", "speed", "skill", "mark", "flies")


class Writer:
    """Of texts that are right for a place. `dice` is how many more rolls it may write."""

    def __init__(self, rng, place, dice=4):
        self.rng, self.place, self.dice = rng, place, dice * place.has_dice
        self.units = [name for name in ("unit", "target") if name in place.names]
        self.weapons = [name for name in ("weapon", "target_weapon") if name in place.names]
        self.numbers = [n for n in ("round", "distance", "attacking", "free") if n in place.names]
        self.own = ["x", "y", *place.results] if place.is_script else []

    def pick(self, *options):
        chosen = self.rng.choice(options)
        return chosen() if callable(chosen) else chosen

    def unit(self, depth):
        if depth > 0 and self.rng.random() < 0.1:
            return f"({self.pick(*self.units)} if {self.number(depth - 1)} else unit)"
        return self.pick(*self.units)

    def word(self, depth):
        unit = self.unit(depth)
        options = [f"{unit}.gait", f"{unit}.terrain.going", *(f"{w}.edge" for w in self.weapons)]
        if depth > 0 and self.rng.random() < 0.2:
            return f"({self.pick(*options)} if {self.number(depth - 1)} else 'wing')"
        return self.pick(*options)

    def key(self, depth):
        others = (f"{self.unit(0)}.archetype", f"{self.unit(0)}.terrain", *self.weapons, "'wing'")
        return self.word(depth) if self.rng.random() < 0.7 else self.pick(*others)

    def words(self):
        return self.pick(f"{self.unit(0)}.tags", *(f"{each}.slays" for each in self.weapons))

    def leaf(self):
        return self.pick(
            str(self.rng.randint(0, 6)),
            self.pick("true", "false", "bonus", "-3", "999999999", "pace.horse"),
            f"{self.unit(0)}.{self.pick(*_UNIT_NUMBERS)}",
            f"{self.unit(0)}.{self.pick(*_UNIT_NUMBERS)}",
            self.pick(*self.numbers, *self.own, *(f"{each}.might" for each in self.weapons)),
        )

    def roll(self, number):
        if self.dice <= 0:
            return number()
        self.dice -= 1
        return self.pick(
            "d4",
            "2d3",
            lambda: f"chance({number()} * 20)",
            lambda: f"d({number()} % 3, {number()} % 5)",
            lambda: f"successes({number()} % 4, 4, {number()})",
        )

    def loop(self, depth):
        if "u" in self.units:
            return self.leaf()
        dice, self.dice = self.dice, 0
        self.units += ["u", "u"]
        test = self.pick("", lambda: f" if {self.number(depth)}")
        inside = f"{self.number(depth)} for u in {self.pick('friends', 'enemies')}{test}"
        self.units, self.dice = self.units[:-2], dice
        return f"{self.pick('sum', 'any', 'all')}({inside})"

    def number(self, depth=3):
        if depth <= 0 or self.rng.random() < 0.15:
            return self.leaf()
        pick, deeper = self.pick, depth - 1

        def n():
            return self.number(deeper)

        def sign():
            return pick("==", "!=", "<", "<=", ">", ">=")

        return pick(
            lambda: f"({n()} {pick('+', '-', '*', '//', '%')} {n()} {pick('+', '*')} {n()})",
            lambda: f"({n()} {pick('+', '-')} {n()})",
            lambda: f"{pick('floor', 'ceil', 'round')}({n()} / {n()})",
            lambda: pick(f"abs({n()})", lambda: f"(-{n()})", lambda: f"(not {n()})"),
            lambda: f"{pick('min', 'max')}({n()}, {n()})",
            lambda: f"({n()} {sign()} {n()}{pick('', lambda: f' {sign()} {n()}')})",
            lambda: f"({n()} {pick('and', 'or')} {n()} {pick('and', 'or')} {n()})",
            lambda: f"({n()} if {n()} else {n()})",
            lambda: f"({n()} {pick('in', 'not in')} [{n()}, {n()}])",
            lambda: f"({self.word(deeper)} {pick('==', '!=')} {pick(self.word(0), repr('foot'))})",
            lambda: f"({self.word(deeper)} {pick('in', 'not in')} {self.words()})",
            lambda: f"overlap({self.words()}, {self.words()})",
            lambda: pick(f"day[{n()}]", lambda: f"pace[{self.key(deeper)}]"),
            lambda: f"chart[{self.word(deeper)}][{self.key(deeper)}]",
            lambda: f"deep[{n()}][{self.key(deeper)}][{n()}]",
            lambda: f"{pick('distance', 'sees')}({self.unit(deeper)}, {self.unit(deeper)})",
            lambda: f"({self.unit(deeper)} == {self.unit(0)})",
            lambda: f"{self.unit(1)}.{pick(*_UNIT_NUMBERS)}",
            lambda: self.loop(deeper),
            *[lambda: self.roll(n)] * 4,
        )

    def statements(self, depth=2):
        lines = []
        for _ in range(self.rng.randint(1, 3)):
            if depth > 0 and self.rng.random() < 0.35:
                for head in ("if", "elif", "else")[: self.rng.randint(1, 3)]:
                    lines.append("else:" if head == "else" else f"{head} {self.number(2)}:")
                    lines += [f"  {line}" for line in self.statements(depth - 1)]
            else:
                name = self.pick(
                    self.pick(*self.own), f"{self.pick(*self.units)}.{self.pick(*_SET)}"
                )
                lines.append(f"{name} {self.pick('=', '+=', '+=', '-=', '*=')} {self.number(2)}")
        return lines

    def script(self):
        last = [f"{name} += {self.number(2)} % 7" for name in self.place.results]
        return "\n".join([*self.statements(), *last, "y += x", "x += y"])


def _own_stats(rng, kind):
    def value(default):
        if isinstance(default, bool):
            return rng.random() < 0.5
        if isinstance(default, int):
            return rng.choice([-2, 0, 1, 3, 5, 10_000])
        return (
            rng.choice(WORDS) if isinstance(default, str) else rng.sample(WORDS, rng.randint(0, 3))
        )

    return {name: value(each) for name, each in STATS[kind].items() if rng.random() < 0.6}


def _combat(rng):
    def formula(key):
        return Writer(rng, COMBAT_PLACES[key]).number(2)

    options = {
        "reach": [
            "distance == 1",
            "distance <= 1 + weapon.is_long",
            f"distance < 4 and {formula('reach')}",
        ],
        "counter": [True, False, formula("counter")],
        "strikes": [1, 3, "d3", formula("strikes") + " % 4", formula("strikes")],
        "priority": [0, formula("priority")],
        "burst": [1, 2, formula("burst")],
        "free_strike": [True, False, formula("free_strike")],
        "strike": [Writer(rng, COMBAT_PLACES["strike"]).script()],
    }
    options["reach"].append("2 <= distance <= 3 and sees(unit, target) and not unit.moved")
    return {key: rng.choice(each) for key, each in options.items()}


def with_own_rules(scenario, rng):
    """Most get their own combat. The rest keep the standard or the skirmish rules."""
    data = scenario.to_data()
    catalog = data["catalog"] | {"stats": STATS, "tables": TABLES, "triggers": {}}
    if rng.random() < 0.75:
        catalog["combat"], catalog["rules"]["skirmish"] = _combat(rng), False
        catalog["weapons"] = {name: {} for name in catalog["weapons"]}
    for kind, table in (("unit", "archetypes"), ("weapon", "weapons"), ("terrain", "terrain")):
        for entry in catalog[table].values():
            entry |= _own_stats(rng, kind)
    for number in range(rng.randint(0, 3)):
        on = rng.choice(["turn_start", "turn_end", "move", "kill", "kill"])
        catalog["triggers"][f"t{number}"] = {
            "on": on,
            "script": Writer(rng, trigger_place(on)).script(),
        }
    for entry in (*catalog["abilities"].values(), *catalog["weapons"].values()):
        if "effects" in entry and rng.random() < 0.6:
            affects = rng.choice([None, "all", "friends", "self"])
            script = {
                "type": "script",
                "script": Writer(rng, EFFECT_PLACE).script(),
                "affects": affects,
            }
            entry["effects"].insert(rng.randint(0, 1), script)
    for unit in (unit for team in data["teams"].values() for unit in team["units"]):
        given = catalog["archetypes"][unit["archetype"]]
        unit |= {key: each for key, each in _own_stats(rng, "unit").items() if key not in given}
        unit |= rng.choice([{}, {}, {"weapons": None}, {"starting_health": 1}])
    return type(scenario).from_data(data | {"catalog": catalog}, "generated")


def own_scenarios(*sizes, **more):
    return st.builds(with_own_rules, scenarios(*sizes, **more), st.randoms(use_true_random=True))


PLAIN_COMBAT = {"reach": "distance <= 3", "strike": "damage = 1"}


def own_arena(combat=None, red=None, blue=None, changes=None):
    """Knights of 20 health with a sword and a bow, on one row. Unless given, `r` is beside `b`."""
    catalog = {
        "id": "own",
        "rules": {"board_size": [1, 32], "square_board": False, "team_size": [1, 16]},
        "stats": STATS,
        "tables": TABLES,
        "combat": PLAIN_COMBAT | (combat or {}),
        "terrain": {
            "grass": {"symbol": ".", "move_cost": 1},
            "hill": {"symbol": "h", "move_cost": 1, "height": 2, "going": "horse"},
        },
        "weapons": {"sword": {"might": 5}, "bow": {"is_long": True, "slays": ["wing"]}},
        "archetypes": {
            "knight": {"health": 20, "speed": 3, "weapons": ["sword", "bow"]},
            "drake": {"health": 20, "speed": 3, "gait": "wing", "tags": ["wing"], "weapons": []},
        },
    }
    teams = {
        name: {"zone": [each["at"] for each in units], "units": units}
        for name, units in (("red", red or [knight("r", 3)]), ("blue", blue or [knight("b", 4)]))
    }
    data = {"id": "own", "catalog": catalog, "map": "h.......", "teams": teams}
    scenario = Scenario.from_data(data | {"victory": {"condition": "eliminate_all"}}, "own")
    return scenario.tweak(changes or {})


def knight(unit_id, x, **keys):
    return support.unit(unit_id, "knight", x, 0, **keys)


def script_ability(script, target="enemy", affects=None, **keys):
    """The changes that give every knight this `spell`."""
    spell = support.ability(
        {"type": "script", "script": script, "affects": affects}, target=target, **keys
    )
    return {"abilities.spell": spell, "archetypes.knight.abilities": ["spell"]}
