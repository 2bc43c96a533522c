"""What follows when a card, enemy, relic, stat or pool is renamed, moved or deleted."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, TypeVar, cast

from battleforge.cards.model.effects import Effect
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.entries import Card, Enemy, Hero, StatKind
from battleforge.cards.model.in_play import encounter_of
from battleforge.cards.model.programs import Programs
from battleforge.cards.model.run import CardRun
from battleforge.core.model.changes import Change, renamed_keys
from battleforge.core.model.fields import KeyPath, dotted, fields_of, value_at
from battleforge.core.model.file_model import fields_by_key
from battleforge.core.text.words import listed
from battleforge.formulas.editing import FormulaEdits

C = TypeVar("C", bound=Encounter | CardRun)

_KINDS: dict[type, StatKind] = {Card: "card", Hero: "fighter", Enemy: "fighter"}
_LOCAL_NAMES = ("value", "last", "streak")  # which only some formulas are offered
_ORDERED = [field.name for field in fields_of(Encounter) if field.hint.is_ordered]


class CardEdits(FormulaEdits[C]):
    IDS: ClassVar = {
        "cards": ("card", "id"),
        "heroes": ("fighter", "id"),
        "enemies": ("fighter", "id"),
    }

    def programs(self, document: C) -> Programs:
        return encounter_of(document)._programs

    def stat_kind(self, entry: object) -> StatKind | None:
        return _KINDS.get(type(entry))

    def is_reserved(self, document: C, table: KeyPath, name: str) -> bool:
        if table[-1] == "tables":
            return name in _LOCAL_NAMES or self.programs(document).words.is_reserved(name)
        return name in encounter_of(document)._reserved_stats(cast(StatKind, table[-1]))

    def label(self, document: C, path: KeyPath) -> str:
        """A key that a run has too is the encounter's only with `encounter.` before it."""
        inside = self.inside(document, path)
        is_relic = inside[:1] == ("relics",) and len(inside) > 1
        is_clear = inside and (is_relic or inside[0] not in fields_by_key(CardRun))
        return dotted(inside if is_clear else path)

    def deletion_warning(self, document: C, table: KeyPath, key: str) -> str | None:
        dropped = self._dropping(document, table, key)
        givers = self._givers(document, table, key) if self._is_stats(document, table) else {}
        naming = (path for path, _ in self._references(document, table, key))
        kept = [self.label(document, at) for at in naming if not _is_within(at, dropped)]
        kept += self._readers(document, table, key)
        sentences = []
        if labels := dict.fromkeys(self.label(document, path) for path in (*dropped, *givers)):
            sentences.append(f"{key} will be taken out of {listed(labels)}.")
        if kept:
            sentences.append(f"{key} is used by {listed(kept)}, which will be kept and flagged.")
        return " ".join(sentences) or None

    def delete(self, document: C, table: KeyPath, key: str) -> C:
        dropped = self._dropping(document, table, key)
        return super().delete(self.tweak(document, dropped) if dropped else document, table, key)

    def _dropping(self, document: C, table: KeyPath, key: str) -> dict[KeyPath, object]:
        """The tweaks that leave an entry unnamed. The hero, a last enemy and a floor must stay."""
        values: dict[KeyPath, Any] = {}
        for path, ids in self._references(document, table, key):
            if path[: len(table) + 1] == (*table, key):
                continue
            others = [] if isinstance(ids, str) else [each for each in ids if each != key]
            if isinstance(ids, Mapping):
                values[path] = {each: ids[each] for each in others}
            elif others or path[-1] in ("relics", "lasting"):
                values[path] = others
            elif path[-1] == "upgrade":
                values[path] = None
            elif isinstance(value_at(document, path[:-1]), Effect):
                values[path[:-1]] = None
            elif path[0] == "pools":
                values[path] = None
        return values

    def renames(self, loaded: C, document: C) -> Iterator[Change]:
        """Any two cards share many defaults, so what they do must be alike too."""
        for change in super().renames(loaded, document):
            was = value_at(loaded, (*change.path[:-1], change.before))
            if _effect_types(was) == _effect_types(value_at(document, change.path)):
                yield change
        if isinstance(loaded, CardRun) and isinstance(document, CardRun):
            both = (
                {name: dict.fromkeys(pool, True) for name, pool in run.pools.items()}
                for run in (loaded, document)
            )
            yield from renamed_keys(("pools",), *both)

    def differences(self, earlier: C, document: C) -> Iterator[Change]:
        for change in super().differences(earlier, document):
            if change.path[:-1] == ("pools",) and None in (change.before, change.after):
                change = change._replace(kind="added" if change.before is None else "removed")
            yield change
        for table in ((*self.root(document), name) for name in _ORDERED):
            had, has = value_at(earlier, table), value_at(document, table)
            before, after = tuple(k for k in had if k in has), tuple(k for k in has if k in had)
            if before != after:
                yield Change("reordered", table, before, after)

    def reset(self, loaded: C, document: C, change: Change) -> C:
        if change.kind != "reordered":
            return super().reset(loaded, document, change)
        entries = value_at(document, change.path)
        back = dict(zip(change.after, change.before, strict=True))
        order = (back.get(key, key) for key in entries)
        return self.set(document, change.path, {key: entries[key] for key in order})


def _is_within(path: KeyPath, places: Mapping[KeyPath, object]) -> bool:
    return path in places or path[:-1] in places


def _effect_types(entry: object) -> list[str]:
    owners = entry.actions if isinstance(entry, Enemy) else [entry]
    return [effect.type for owner in owners for effect in getattr(owner, "effects", ())]
