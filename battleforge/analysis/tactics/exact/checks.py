"""Running a catalog's `[[checks]]`."""

from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal
from typing import Any, ClassVar, NamedTuple

import pandas as pd

from battleforge.analysis.results.study_table import TextDisplay
from battleforge.analysis.tactics.exact.pairs import Pair, armed_name, checked_catalog
from battleforge.core.errors import UsageError
from battleforge.core.frozen import FrozenDict
from battleforge.core.model.own_stats import OwnValue
from battleforge.core.model.references import respelt
from battleforge.core.text.words import counted, listed, shown, suggestion, with_article
from battleforge.formulas.odds import Chances
from battleforge.formulas.vocabulary import Word, Words
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import floor_of
from battleforge.tactics.model.limits import MAX_NUMBER, MAX_ROUNDS
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.model.worked_examples import EXPECTED_KEYS, Check
from battleforge.tactics.odds.attacks import odds_of
from battleforge.tactics.odds.staging import LONGEST_DISTANCE, Fighter

CHANCE_KEYS = ("hit", "kill", "death")
SLACK = 1e-9  # for the rounding of floats
_KINDS = {bool: "true or false", int: "a whole number", str: "a word", tuple: "a list of words"}


class Row(NamedTuple):
    check: int  # from 1
    name: str
    key: str
    expected: Any
    found: Any
    verdict: str
    note: str = ""


class CheckTable(TextDisplay, pd.DataFrame):
    """Anything made from it, such as a selection of its rows, is a plain DataFrame."""

    _metadata: ClassVar[list[str]] = []  # pandas lets a subclass have only these attributes

    def __repr__(self) -> str:
        if self.empty or [*self.columns] != [*Row._fields]:
            return super().__repr__()
        return f"{tally(self)}.\n{checks_lines(self)}"

    def _shown(self) -> list[str | pd.DataFrame]:
        if [*self.columns] != [*Row._fields]:  # the designer has changed it in place
            return [pd.DataFrame(self)]
        if self.empty:
            return ["The catalog has no [[checks]]."]
        return [f"{tally(self)}.", checks_text(self).set_index(["check", "name", "key"])]


def checks(design: Catalog | Scenario) -> CheckTable:
    """A row for each thing that one of the catalog's `[[checks]]` expects, with what is `found`.

    The `verdict` is "passes" or "fails". A check that cannot be run, perhaps because it names
    something unknown, has one row, which is "broken". `note` says why.
    """
    catalog, rows = checked_catalog(design), list[Row]()
    for number, check in enumerate(catalog.checks, 1):
        name = check.name or _description(check)
        try:
            rows += [Row(number, name, *row) for row in _run(catalog, check)]
        except UsageError as problem:
            rows.append(Row(number, name, "", None, None, "broken", str(problem)))
    table = pd.DataFrame(rows, columns=[*Row._fields], dtype=object)
    return CheckTable(table.astype({"check": int}))


def tally(table: pd.DataFrame) -> str:
    """Such as "1 of 4 checks fails". A broken one counts as failing."""
    failed = table.loc[table["verdict"] != "passes", "check"].nunique()
    every = table["check"].nunique()
    if failed:
        return f"{failed} of {counted(every, 'check')} {'fails' if failed == 1 else 'fail'}"
    return f"{counted(every, 'check')} {'passes' if every == 1 else 'pass'}"


def checks_text(table: pd.DataFrame) -> pd.DataFrame:
    rows = pd.DataFrame(table).copy()
    rows["found"] = [*map(_value_text, table["found"], table["expected"])]
    rows["expected"] = [_value_text(each, each) for each in table["expected"]]
    return rows if any(rows["note"]) else rows.drop(columns="note")


def checks_lines(table: pd.DataFrame) -> str:
    """For a terminal, in which a table with long names and notes would wrap."""
    lines = []
    for (number, name), rows in checks_text(table).groupby(["check", "name"], sort=False):
        lines.append(f"{number}. {name}")
        for row in rows.to_dict("records"):
            verdict = row["verdict"] if row["verdict"] == "passes" else row["verdict"].upper()
            found = row["found"] or "nothing"
            told = f"{row['key']}: expected {row['expected']}, found {found}." * bool(row["key"])
            lines.append(f"   {verdict:<8}" + f"{told} {row.get('note', '')}".strip())
    return "\n".join(lines)


def _value_text(value: object, expected: object) -> str:
    """A decimal has up to two places more than are expected, to show how near it is."""
    if isinstance(value, float):
        return f"{round(value, max(4, _places(expected) + 2)) + 0:.12g}"
    if isinstance(value, tuple):
        return "{} to {}".format(*value)
    return "" if value is None else shown(value)


def _description(check: Check) -> str:
    where = f" in {check.terrain}" if check.terrain else ""
    return f"{armed_name(check.attacker, check.weapon)} on {check.defender}{where}"


def _places(number: object) -> int:
    is_decimal = isinstance(number, float)
    return max(0, -int(Decimal(str(number)).as_tuple().exponent)) if is_decimal else 0


def _run(catalog: Catalog, check: Check) -> Iterator[tuple[Any, ...]]:
    expected = {key: value for key in EXPECTED_KEYS if (value := getattr(check, key)) is not None}
    if not expected:
        raise UsageError(f"It expects nothing. Give {listed(EXPECTED_KEYS, 'or')}.")
    for key in (key for key in CHANCE_KEYS if not 0 <= expected.get(key, 0) <= 1):
        raise UsageError(f"{key} is a chance, from 0 to 1. Write 35% as 0.35.")
    found, note = _found(_pair(catalog, check), check.distance)
    for key, value in expected.items():
        result = found.get(key)
        if isinstance(result, float):
            places = _places(value)
            if places and key in CHANCE_KEYS:  # to TOML, 0.50 is just 0.5
                places = max(places, 2)
            passes = abs(result - value) <= SLACK + (places and 10**-places / 2)
        else:
            passes = result == (_span(value) if isinstance(value, tuple) else value)
        yield key, value, result, "passes" if passes else "fails", "" if passes else note


def _found(pair: Pair, distance: int | None) -> tuple[dict[str, Any], str]:
    """By key, with what a reader should know if one is not as expected."""
    in_reach = [*pair.distances()]
    if not in_reach:
        return {"in_reach": False}, "It is out of reach at any distance."
    if distance is not None and distance not in in_reach:
        return {"in_reach": False}, f"It is out of reach, but reaches at {listed(in_reach, 'or')}."
    distance = distance or in_reach[0]
    blows, odds = pair.blows(distance), odds_of(pair.match(distance), pair.action)
    found = {
        "in_reach": True,
        "damage": _span([each for each in _possible(blows.damage) if each > 0] or [0]),
        "hit": float(blows.hit_chance),
        "strikes": _span(_possible(blows.strikes)),
        "strikes_back": _span(_possible(blows.strikes_back)),
        **{key: float(getattr(odds, key)) for key in ("dealt", "taken", "kill", "death")},
    }
    is_exact = blows.is_exact and odds.is_exact
    return found, "" if is_exact else "There are too many outcomes to count, so this is a sample."


def _possible(chances: Chances[int]) -> list[int]:
    return [value for value, chance in chances.items() if chance > 0]


def _span(values: Collection[int]) -> int | tuple[int, int]:
    least, most = min(values), max(values)
    return least if least == most else (least, most)


def _pair(catalog: Catalog, check: Check) -> Pair:
    _require_within("distance", check.distance, 1, LONGEST_DISTANCE)
    _require_within("round", check.round, 1, MAX_ROUNDS)
    terrain = check.terrain or next(iter(catalog.passable), "")
    own_terrain = check.attacker_terrain or terrain
    for key, name in (("terrain", terrain), ("attacker_terrain", own_terrain)):
        _require_known(key, name, "terrain to stand on", catalog.passable)
    attacker = _fighter(catalog, "attacker", check.attacker, own_terrain, check.attacker_stats)
    defender = _fighter(catalog, "defender", check.defender, terrain, check.defender_stats)
    carried = attacker.keys.get("weapons", _allowed_weapons(catalog, check.attacker))
    weapon = check.weapon
    if weapon is not None:
        _require_known("weapon", weapon, f"weapon of {check.attacker}", carried)
    elif catalog.combat and len(carried) > 1:
        raise UsageError(f"{check.attacker} has {listed(carried)}. Say which is the weapon.")
    elif catalog.combat:
        weapon = next(iter(carried), None)
    return Pair(catalog, attacker, weapon, defender, check.round or 1)


def _allowed_weapons(catalog: Catalog, archetype: str) -> tuple[str, ...]:
    return catalog.archetypes[archetype].weapons if catalog.uses_weapons else ()


def _fighter(
    catalog: Catalog, side: str, archetype: str, terrain: str, given: Mapping[str, OwnValue] | None
) -> Fighter:
    """Its stats go by the names that formulas give them, so `health` is what it has left."""
    _require_known(side, archetype, "archetype", catalog.archetypes)
    usual: dict[str, OwnValue] = {
        s: catalog.bounds(archetype, s).default for s in catalog.number_stats
    }
    usual |= catalog.own_stats("unit", archetype)
    usual |= {"full_health": usual["health"], "moved": False, "weapons": ()}
    stats: dict[str, Any] = respelt(dict(given or {}), usual)
    for stat, value in stats.items():
        _require_known(f"{side}_stats", stat, "stat", usual)
        place, kind = f"{side}_stats.{stat}", type(usual[stat])
        if type(value) is not kind:
            raise UsageError(f"{place} should be {_KINDS[kind]}, and not {shown(value)}.")
        if kind is int:
            _require_within(place, stats[stat], floor_of(stat.removeprefix("full_")), MAX_NUMBER)
        elif kind is not bool:
            known = _words(catalog, archetype, stat)
            words = respelt([value] if kind is str else value, known)
            for word in words:
                _require_known(place, word, "word for it", known)
            stats[stat] = words[0] if kind is str else tuple(words)
    has_moved, left = stats.pop("moved", False), stats.pop("health", None)
    full = stats.pop("full_health", usual["health"])
    if left is not None and left > full:
        raise UsageError(
            f"{side}_stats.health is {left}, but {with_article(archetype)} has only {full}. "
            "Lower it, or give full_health too."
        )
    keys = FrozenDict(stats | {"health": full, "starting_health": left})
    return Fighter(archetype, terrain, keys, has_moved)


def _words(catalog: Catalog, archetype: str, stat: str) -> Collection[str]:
    kind = catalog._programs.words.kinds["unit"].stats.get(stat)
    if isinstance(kind, Word | Words):
        return sorted(kind.known or ())
    return _allowed_weapons(catalog, archetype)


def _require_known(key: str, name: str, noun: str, known: Collection[str]) -> None:
    if name not in known:
        raise UsageError(f"{key}: {name!r} is no {noun}. {suggestion(name, known)}")


def _require_within(key: str, value: int | None, least: int, most: int) -> None:
    if value is not None and not least <= value <= most:
        raise UsageError(f"{key} is {value:,}, but must be from {least:,} to {most:,}.")
