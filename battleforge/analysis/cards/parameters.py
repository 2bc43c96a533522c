"""The numbers of an encounter, or of a run."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from battleforge.analysis.parameters.counterparts import Counterparts, counterparts
from battleforge.analysis.parameters.differences import ARROW, value_text
from battleforge.analysis.parameters.formula_changes import formula_change, script_text
from battleforge.analysis.parameters.parameters import (
    Parameter,
    Parameters,
    Steps,
    among,
    parameters_of,
)
from battleforge.analysis.parameters.suites import Catalogued, catalog_of
from battleforge.cards.model.effects import CARD_EFFECTS
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.entries import KIND_OF, Rules
from battleforge.cards.model.in_play import CardDesign, encounter_of, in_play
from battleforge.cards.model.run import CardRun
from battleforge.core.model.fields import KeyPath, without_notes
from battleforge.core.model.file_model import Data
from battleforge.core.model.tweaks import plain
from battleforge.core.text.words import capitalised, counted
from battleforge.formulas.tables import cells

_FORMULA_KEYS = ("value", "times", "when", "where", "script", "cost", "playable", "weight")
_OWN_RULES = ("stats", "tables", "combat", "triggers", "relics")
MOST_IN_USE = 3  # of a run's enemies, and of its starting cards
_HARMS = ("hit", "damage", "lose_hp")
_FLAGS = ("innate", "retain", "fleeting")
_NOT_IN_A_RUN = ("id", "name", "enemy", "targets")  # of its encounter


@catalog_of.register
def _(design: Encounter) -> Catalogued:
    return Catalogued(design, "", "cards.swing.cost")


@catalog_of.register
def _(design: CardRun) -> Catalogued:
    return Catalogued(design.encounter, "encounter", "cards.swing.cost")


@counterparts.register
def _(before: CardRun, after: CardRun) -> Counterparts:
    """A run's list of relics has the path of its encounter's table, so it is told here."""
    was, now = [*before.relics], [*after.relics]
    text = f"Relics that floors give {value_text(was)} {ARROW} {value_text(now)}"
    return Counterparts(before, after, (("relics", was, now, text, False),) * (was != now))


@parameters_of.register(Encounter)
class CardParameters(Parameters[CardDesign]):
    ENTRY_TABLES = ("cards", "heroes", "enemies", "triggers", "relics")

    @property
    def _encounter(self) -> Encounter:
        return encounter_of(self.design)

    def _data(self) -> Data:
        """Without the keys for own rules that say nothing, so that they change no fingerprint."""
        data = self._encounter.to_data()
        for table in _OWN_RULES:
            if not any(without_notes(data.get(table, {})).values()) and table != "tables":
                data.pop(table, None)
        idle = [(data, "tables"), (data["rules"], "lasting")]
        idle += [(hero, "relics") for hero in data["heroes"].values()]
        idle += [(card, flag) for card in data["cards"].values() for flag in _FLAGS]
        for owner, key in idle:
            if not owner.get(key):
                owner.pop(key, None)
        if not isinstance(self.design, CardRun):
            return data
        inner = {key: each for key, each in data.items() if key not in _NOT_IN_A_RUN}
        return self.design.to_data() | {"encounter": inner}

    def _tree(self) -> Data:
        tree = self._data()
        if isinstance(self.design, CardRun):
            del tree["relics"]
            tree = tree.pop("encounter") | tree
        for table in KIND_OF:
            for name, entry in getattr(self._encounter, table).items():
                tree[table][name] |= plain(self._encounter._own_stats(entry))
        for enemy in tree["enemies"].values():
            for action in enemy["actions"] if enemy["pattern"] == "weighted" else ():
                action.setdefault("weight", 1)
        for effect in _effects_in(tree):
            if effect["type"] in CARD_EFFECTS and effect.get("pick") != "all":
                effect.setdefault("value", 1)
        return tree

    def _order(self) -> tuple[str, ...]:
        return *super()._order(), *self._encounter.triggers, *self._encounter.relics

    @cached_property
    def _entries(self) -> dict[str, set[str]]:
        """By table, those that can come up."""
        encounter, found = self._encounter, in_play(self.design)
        return {
            "heroes": {encounter.hero},
            "triggers": {*encounter.triggers},
            **{table: {*getattr(found, table)} for table in ("cards", "enemies", "relics")},
        }

    @cached_property
    def _formula_paths(self) -> list[str]:
        return [
            path
            for path in self._encounter._programs.by_path
            for table, name, *_ in [path.split(".")]
            if name in self._entries.get(table, [name])
        ]

    def _is_read(self, kind: str, stat: str) -> bool:
        programs = self._encounter._programs.by_path
        return any((kind, stat) in programs[path].stats_read for path in self._formula_paths)

    def _is_in_play(self, steps: Steps) -> bool:
        encounter, path = self._encounter, ".".join(steps)
        match steps:
            case (table, name, *_) if name not in self._entries.get(table, [name]):
                return False
            case ("rules", cap) if cap.endswith("_cap"):
                return bool(getattr(encounter.rules, cap) != getattr(Rules(), cap))
            case ("tables", name, *cell):  # no path leads to a key with a dot
                texts = (str(self.value(each)) for each in self._formula_paths)
                is_named = any(re.search(rf"\b{re.escape(name)}\b", text) for text in texts)
                return is_named and "." not in "".join(cell)
            case ("stats", kind, stat):
                return self._is_read(kind, stat) and self._uses_default(kind, stat)
            case (table, name, stat) if stat in self._declared(table):
                return self._is_named(table, name, stat) and self._is_read(KIND_OF[table], stat)
            case ("cards", card, "cost"):
                return str(encounter.cards[card].playable).strip().lower() not in ("false", "0")
            case ("rewards", _):
                return bool(self.value(path))
            case ("enemies", _, "actions", _, "rolls", _) | ("enemies", _, "loop_to"):
                return False
            case (*effect, "times") if "effects" in effect:
                kind = self.value(".".join([*effect, "type"]))
                return bool(kind == "hit" or self.value(path) != 1)
        return steps[0] != "targets"

    def _declared(self, table: str) -> Mapping[str, Any]:
        return self._encounter._declared(KIND_OF[table]) if table in KIND_OF else {}

    def _is_named(self, table: str, name: str, stat: str) -> bool:
        """Whether an entry has a value of its own. One that is not there counts as having it."""
        entry = getattr(self._encounter, table).get(name)
        return entry is None or stat in entry.own

    def _uses_default(self, kind: str, stat: str) -> bool:
        """A status that nobody starts with is no number to tune."""
        tables = (table for table in KIND_OF if KIND_OF[table] == kind)
        if kind == "fighter" and not self.tree["stats"][kind][stat]:
            return False
        return any(not self._is_named(t, name, stat) for t in tables for name in self._entries[t])

    def _parameter(self, steps: Steps, value: Any) -> Parameter:
        path = ".".join(steps)
        match steps:
            case ("tables", name, *_):
                return among(path, value, (n for _, n in cells(self._encounter.own_tables[name])))
            case ("stats", kind, stat):
                return among(path, value, self._all_values(kind, stat))
            case (table, _, stat) if stat in self._declared(table):
                return among(path, value, self._all_values(KIND_OF[table], stat))
            case (*_, "effects", _, "value") if value >= 0:  # below 0 it would be another effect
                return Parameter(path, value, least=0)
        return super()._parameter(steps, value)

    def _all_values(self, kind: str, stat: str) -> Iterator[int]:
        yield self.tree["stats"][kind][stat]
        for table in (table for table in KIND_OF if KIND_OF[table] == kind):
            yield from (entry[stat] for entry in self.tree[table].values())

    def value(self, path: str) -> Any:
        encounter, path = self._encounter, path.removeprefix("encounter.")
        match path.split("."):
            case ["heroes", hero, "deck", card] if hero in encounter.heroes:
                if card in encounter.cards:
                    return encounter.heroes[hero].deck.get(card, 0)
            case ["rewards", card] if isinstance(self.design, CardRun) and card in encounter.cards:
                return self.design.rewards.get(card, 0)
            case ["cards", card, flag] if flag in _FLAGS and card in encounter.cards:
                return getattr(encounter.cards[card], flag)
        return super().value(path)

    def label(self, path: str) -> str:
        match path.removeprefix("encounter.").split("."):
            case ["heroes", hero, "deck", card]:
                is_own = hero == self._encounter.hero
                owner = "" if is_own else f" for {self.label(f'heroes.{hero}')}"
                return f"Copies of {self.label(f'cards.{card}')}{owner}"
            case ["rules", rule]:
                return super().label(rule)
            case ["stats", kind, stat]:
                return f"Default {kind} {stat.replace('_', ' ')}"
            case ["tables", name, *keys]:
                cell = f" ({', '.join(keys)})" * bool(keys)
                return capitalised(f"{name}{cell}".replace("_", " "))
            case ["enemies", enemy, "health", end]:
                return (
                    f"{self.label(f'enemies.{enemy}')} {'highest' if int(end) else 'lowest'} health"
                )
            case ["enemies", enemy, "actions", at, *_] if name := self._action_id(enemy, at):
                return super().label(path).replace(f" action {int(at) + 1}", f" {name}", 1)
            case ["rewards", card]:
                return f"Weight of {self.label(f'cards.{card}')} as a reward"
            case ["floors", at, *keys]:
                return " ".join([f"Floor {int(at) + 1}", *keys])
            case ["pools", pool, *_]:
                return f"Pool {pool.replace('_', ' ')}"
        return super().label(path.removeprefix("encounter."))

    def _action_id(self, enemy: str, position: str) -> str:
        return str(self.value(f"enemies.{enemy}.actions.{position}.id") or "").replace("_", " ")

    def _entry_name(self, table: str, key: str, entry: Mapping[str, Any]) -> str:
        name = str(entry.get("name") or key.replace("_", " "))
        return f"{name} {table[:-1]}" if table in ("triggers", "relics") else name

    def is_told_in_parts(self, keys: KeyPath, was: Any, now: Any) -> bool:
        match keys:
            case (table,) if table in _OWN_RULES:
                return True
            case ("stats", _):
                return True
            case ("tables", *_):
                return None not in (was, now)
        return super().is_told_in_parts(keys, was, now)

    def change_text(self, keys: KeyPath, was: Any, now: Any) -> str | None:
        match keys:
            case ("heroes", _, "deck", _) | ("rewards", _):
                return None
            case ("stats" | "tables", *_):
                return None
            case ("triggers" | "relics", _) if was is None:
                return f"added, on {now['on']}: {_effects_text(now['effects'])}"
            case ("floors",):
                return f" {ARROW} ".join(map(_floors_text, (was, now)))
            case ("pools", _):
                return f" {ARROW} ".join(map(_pool_text, (was, now)))
            case ("enemies", _, "actions"):
                return f" {ARROW} ".join(map(_actions_text, (was, now)))
            case (*_, "effects") if isinstance(was, list) and isinstance(now, list):
                return f" {ARROW} ".join(map(_effects_text, (was, now)))
            case (table, *_, key) if table == "combat" or (key in _FORMULA_KEYS and len(keys) > 2):
                if isinstance(was, str) and isinstance(now, str):
                    return formula_change(was, now)
                is_same = None not in (was, now) and not formula_change(was, now)
                return "" if is_same else f" {ARROW} ".join(map(_formula_text, (was, now)))
        return None

    def follows(self, path: str, other: Parameters[Any]) -> bool:
        match path.split("."):
            case [table, name, stat] if isinstance(other, CardParameters):
                both = (self, other)
                can_follow = any(stat in each._declared(table) for each in both)
                return can_follow and not any(each._is_named(table, name, stat) for each in both)
        return False

    def is_only_shown(self, path: str) -> bool:
        match path.split("."):
            case [table, _, "name" | "text" as key]:
                return table in self.ENTRY_TABLES and key not in self._declared(table)
            case ["enemies", _, "actions", _, "intent"]:
                return True
        return False


@parameters_of.register(CardRun)
class RunParameters(CardParameters):
    """Bots weigh every card again for each variant, so a report tries only the main numbers."""

    NOT_IN_USE = "were left out, such as those of the rewards: bf.studies.sensitivity has them all"
    IS_SLOW_TO_VARY = True

    def in_use(self, matches: Iterable[Any]) -> list[Parameter]:
        harm = Counter[str]()
        for visit in (visit for run in matches for visit in run.visits):
            harm.update(dict.fromkeys(visit.group, visit.health_before - visit.health))
        enemies = dict(harm.most_common(MOST_IN_USE))
        cards = dict(Counter(self._encounter._rulebook.deck).most_common(MOST_IN_USE))

        def is_main(path: str) -> bool:
            match path.split("."):
                case ["enemies", enemy, *rest]:
                    kind = self.value(".".join(["enemies", enemy, *rest[:-1], "type"]))
                    is_harm = rest[-1] == "value" and kind in _HARMS
                    return enemy in enemies and (is_harm or self.is_lever(path))
                case ["cards", card, "effects", _, "value"]:
                    return card in cards
            return path == "rules.hand_size" or path.endswith(".energy") or self.is_lever(path)

        return [each for each in self.in_play() if is_main(each.path)]

    def is_lever(self, path: str) -> bool:
        """How hard a run is can be set without touching how its cards play."""
        match path.split("."):
            case ["heroes" | "enemies", _, "health"] | ["enemies", _, "health", "1"]:
                return True
            case ["floors", at, "rest"]:  # the last, since a long run has many
                return not any("rest" in floor for floor in self.tree["floors"][int(at) + 1 :])
        return False


def _effects_in(tree: Data) -> Iterator[Data]:
    owners = [
        each for table in ("cards", "triggers", "relics") for each in tree.get(table, {}).values()
    ]
    owners += [action for enemy in tree["enemies"].values() for action in enemy["actions"]]
    return (effect for owner in owners for effect in owner["effects"])


def _formula_text(written: Any) -> str:
    return script_text(written) if isinstance(written, str) else value_text(written)


def _effects_text(effects: list[Data]) -> str:
    """In the file's own words, such as `hit 6 times 2, draw 1`."""

    def part(key: str, written: Any) -> str:
        text = _formula_text(written) if key in _FORMULA_KEYS else value_text(written)
        return text if key in ("value", "script") else f"{key} {text}"

    told = (
        " ".join([effect["type"], *(part(k, v) for k, v in effect.items() if _is_told(k, v))])
        for effect in effects
    )
    return ", ".join(told) or "nothing"


def _is_told(key: str, written: Any) -> bool:
    return key != "type" and (key, written) != ("times", 1)


def _actions_text(actions: list[Data]) -> str:
    return " / ".join(_effects_text(action["effects"]) for action in actions) or "none"


def _floors_text(floors: list[Data]) -> str:
    def told(floor: Data) -> str:
        if "fight" in floor:
            return str(floor["fight"]) + " with a relic" * bool(floor.get("relic"))
        return f"rest {floor['rest']}" if "rest" in floor else f"remove {floor.get('remove')}"

    return f"{counted(len(floors), 'floor')} ({', '.join(map(told, floors))})"


def _pool_text(groups: list[list[str]] | None) -> str:
    return " or ".join(" + ".join(group) for group in groups or ()) or "none"
