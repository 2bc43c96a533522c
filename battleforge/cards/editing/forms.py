"""The forms of an encounter or a run, where one field decides which others there are."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from battleforge.cards.editing.following import C, CardEdits
from battleforge.cards.model.effects import (
    CARD_EFFECTS,
    MAY_BE_NEGATIVE,
    NEEDED_KEYS,
    Effect,
    keys_of,
)
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.entries import FACES, Card, Enemy, EnemyAction, Trigger
from battleforge.cards.model.in_play import encounter_of
from battleforge.cards.model.programs import PLAIN_PLACE, VALUE_PLACE, effect_place, weight_place
from battleforge.cards.model.run import FLOOR_KINDS, CardRun, Floor
from battleforge.cards.text.descriptions import relic_text, trigger_text
from battleforge.core.model.changes import Change
from battleforge.core.model.editing import unused_id
from battleforge.core.model.fields import Hint, KeyPath, blank, value_at
from battleforge.core.model.file_model import Data, FileModel
from battleforge.core.model.own_stats import is_number_stat
from battleforge.formulas.vocabulary import Place, Vocabulary

NEW_STATUS = "status"  # declared for an effect that needs an own stat, if there is none
_NEW_FLOOR = {"rest": 30, "remove": 1}
_NEW_PILES = {"add_card": {"to": "discard"}, "move_card": {"from": "hand", "to": "discard"}}
_SMALL = ("draw", "energy", "strength", "vulnerable", "weak", *CARD_EFFECTS)  # their usual values
_PATTERN_KEYS = {"rolls": "die", "loop_to": "track", "weight": "weighted", "id": "weighted"}


class FormEdits(CardEdits[C]):
    def set(self, document: C, path: KeyPath, value: object) -> C:
        entry, start = value_at(document, path[:-1]), path[:-1]
        match entry, path[-1]:
            case Effect(), "type":
                return self._retyped(document, start, str(value))
            case Effect(), "from" if entry.pick == "top" and value != "draw":
                return self.tweak(document, {path: value, (*start, "pick"): "random"})
            case Enemy(), "pattern":
                return self._patterned(document, start, str(value), entry.actions)
            case Enemy(), "actions" if isinstance(value, list) and len(value) != len(entry.actions):
                is_outgrown = entry.pattern == "single" and len(value) > 1
                return self._patterned(
                    document, start, "track" if is_outgrown else entry.pattern, value
                )
            case EnemyAction(), "id" if entry.id and isinstance(value, str):
                return self.respelt(document, super().set(document, path, value), entry.id, value)
            case EnemyAction(), "rolls" if not value:
                value = None
            case Floor(), "kind" if isinstance(document, CardRun):
                floor = _new_floor(document, str(value)) | {"notes": entry.notes}
                return super().set(document, start, floor)
            case _ if value is None and self._is_inherited_copy(document, path):
                value = 0  # a file that extends another cannot take a key away
        return super().set(document, path, value)

    def _is_inherited_copy(self, document: C, path: KeyPath) -> bool:
        encounter, inside = encounter_of(document), self.inside(document, path)
        shared = encounter._source.base
        if encounter is not document and encounter.origin:
            shared = encounter._source.loaded
        return (
            inside[::2] == ("heroes", "deck")
            and len(inside) == 4
            and value_at(shared, inside) is not None
        )

    def _retyped(self, document: C, path: KeyPath, kind: str) -> C:
        """It keeps the keys that the new type takes, and gets those that it needs."""
        effect, encounter, taken = value_at(document, path), encounter_of(document), keys_of(kind)
        data = {k: v for k, v in effect.to_data().items() if k in (*taken, "notes")} | {
            "type": kind
        }
        values: dict[KeyPath, object] = {}
        if not (stats := _statuses(encounter)) and kind == "status":
            stats = [unused_id(NEW_STATUS, encounter.stats.fighter)]
            values[*self.root(document), "stats", "fighter", stats[0]] = 0
        usual: Data = {
            "stat": next(iter(stats), None),
            "script": "unit.strength += 1",
            "enemy": next(iter(encounter.enemies), None),
            "card": next(iter(encounter.cards), None),
            "from": "hand",
        } | _NEW_PILES.get(kind, {})
        data = {key: usual[key] for key in NEEDED_KEYS.get(kind, ())} | data
        if "value" in taken:
            value = data.get("value", 1)
            is_signed = kind in MAY_BE_NEGATIVE
            data["value"] = abs(value) if isinstance(value, int) and not is_signed else value
            if kind in CARD_EFFECTS and effect.type not in CARD_EFFECTS:
                data["value"] = 1  # 12 was meant as damage
        if "pick" in taken and not isinstance(value_at(document, path[:-2]), Card):
            data.setdefault("pick", "random")
        return self.tweak(document, values | {path: data})

    def _patterned(self, document: C, path: KeyPath, pattern: str, actions: Any) -> C:
        """Its actions get what the pattern needs. A die's faces are shared out among them."""
        rows = [each.to_data() if isinstance(each, FileModel) else dict(each) for each in actions]
        for position, row in enumerate(rows):
            faces = [f for at, f in enumerate(FACES) if at * len(rows) // len(FACES) == position]
            row["rolls"] = faces if pattern == "die" and faces else None
            row["weight"] = row.get("weight", 1) if pattern == "weighted" else None
            if pattern == "weighted" and "id" not in row:
                first = [*(effect["type"] for effect in row["effects"]), "wait"][0]
                row["id"] = unused_id(first, [each.get("id", "") for each in rows])
        loop = value_at(document, (*path, "loop_to")) if pattern == "track" and rows else None
        values = {"pattern": pattern, "actions": rows, "loop_to": loop and min(loop, len(rows) - 1)}
        return self.tweak(document, {(*path, key): value for key, value in values.items()})

    def append(self, document: C, rows: KeyPath, model: type[FileModel]) -> C:
        row = blank(model)
        if model is Effect:
            row["value"] = 1
        elif isinstance(document, CardRun) and model is Floor:
            row = _new_floor(document, "fight")
        return self.set(document, rows, [*value_at(document, rows), row])

    def new_entry(self, document: C, table: KeyPath, like: str | None) -> Any:
        encounter = encounter_of(document)
        if table == ("pools",):
            return value_at(document, (*table, like)) if like else [list(encounter.enemies)[:1]]
        entry = super().new_entry(document, table, like)
        if table[-1] == "heroes" and like is None:
            entry["deck"] = dict.fromkeys(list(encounter.cards)[:1], encounter.rules.hand_size)
        return entry

    def applies(self, document: C, path: KeyPath) -> bool:
        entry, key, value = value_at(document, path[:-1]), path[-1], value_at(document, path)
        is_set = value is not None  # one that is set by mistake must stay in reach
        match entry:
            case Effect() if key != "type":
                return key in keys_of(entry.type) or (value != 1 if key == "times" else is_set)
            case Enemy() | EnemyAction() if key in _PATTERN_KEYS:
                enemy = entry if isinstance(entry, Enemy) else value_at(document, path[:-3])
                return is_set or enemy.pattern == _PATTERN_KEYS[str(key)]
            case Floor() if key in FLOOR_KINDS:
                return is_set or key == entry.kind
            case Floor() if key == "relic":
                return bool(value) or entry.kind == "fight"
        encounter = encounter_of(document)
        match self.inside(document, path):
            case ("rules", "tokens"):
                return encounter.combat.hit is None
            case ("rules", "lasting"):
                return bool(value or encounter.stats.fighter)
            case ("heroes", _, "relics"):
                return bool(value or encounter.relics)
        return True

    def hint(self, document: C, path: KeyPath, hint: Hint) -> Hint:
        hint = super().hint(document, path, hint)
        if not isinstance(effect := value_at(document, path[:-1]), Effect):
            return hint
        match path[-1]:
            case "stat":
                return replace(hint, choices=tuple(_statuses(encounter_of(document))))
            case "affects":
                usual = effect.model_copy(update={"affects": None}).reaches
                return replace(hint, unset=f"{usual} (as usual)")
            case "value":
                span = (0, 5) if effect.type in _SMALL else hint.span
                return replace(hint, span=span, is_own=effect.type in MAY_BE_NEGATIVE)
        return hint

    def summary(self, document: C, path: KeyPath) -> str:
        encounter, entry = encounter_of(document), value_at(document, path)
        if not isinstance(entry, Trigger):
            return ""
        return (relic_text if path[-2] == "relics" else trigger_text)(entry, encounter)

    def differences(self, earlier: C, document: C) -> Iterator[Change]:
        """The keys that had to change with another count as one change, and go back together."""
        seen = set()
        for change in super().differences(earlier, document):
            if (path := _leader(earlier, document, change.path)) is None:
                yield change
            elif path not in seen:
                seen.add(path)
                yield Change("changed", path, value_at(earlier, path), value_at(document, path))

    def reset(self, loaded: C, document: C, change: Change) -> C:
        earlier = self.basis(loaded, document)
        every = super().differences(earlier, document)
        back = {
            c.path: c.before for c in every if _leader(earlier, document, c.path) == change.path
        }
        return self.tweak(document, back) if back else super().reset(loaded, document, change)

    def offers(self, document: C, path: KeyPath) -> tuple[Place, Vocabulary] | None:
        """What the formula at a path may use, even if it is a number or left out for now."""
        entry, key, place = value_at(document, path[:-1]), str(path[-1]), PLAIN_PLACE
        match entry:
            case Card() if key == "cost" and entry.takes_all_energy:
                return None
            case Effect():
                owner = value_at(document, path[:-3])
                place = effect_place(key, owner.on if isinstance(owner, Trigger) else None)
            case Trigger():
                place = effect_place(key, entry.on)
            case EnemyAction():
                place = weight_place(value_at(document, path[:-3]))
            case _ if key in ("hit", "block"):
                place = VALUE_PLACE
        return place, self.programs(document).words


def _leader(earlier: object, document: object, path: KeyPath) -> KeyPath | None:
    """The changed `type`, `kind` or `pattern` that decides whether there is this key."""
    key, start = path[-1], path[:-1]
    match value_at(earlier, start), value_at(document, start):
        case Effect() as old, Effect() as new if old.type != new.type:
            shared = {*keys_of(old.type)} & {*keys_of(new.type)} | {"notes"}
            is_own = key in shared and (key != "value" or None not in (old.value, new.value))
            return None if is_own else (*start, "type")
        case Floor() as old, Floor() as new if old.kind != new.kind and key != "notes":
            return *start, "kind"
        case _, Enemy() | EnemyAction() as new if key in (*_PATTERN_KEYS, "pattern"):
            pattern = *(start if isinstance(new, Enemy) else start[:-2]), "pattern"
            return pattern if value_at(earlier, pattern) != value_at(document, pattern) else None
    return None


def _statuses(encounter: Encounter) -> list[str]:
    """The own stats that an effect can add to, with the plain numbers first."""
    declared = encounter._declared("fighter")
    names = (name for name, default in declared.items() if isinstance(default, int))
    return sorted(names, key=lambda name: not is_number_stat(declared[name]))


def _new_floor(run: CardRun, kind: str) -> Data:
    pools = [*run.pools][:1] + [floor.fight for floor in run.floors if floor.fight]
    return {kind: _NEW_FLOOR.get(kind) or (pools[-1] if pools else "new_pool")}
