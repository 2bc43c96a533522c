"""What follows an edit to an entry whose id formulas and tables use as a word."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from battleforge.core.errors import Violation
from battleforge.core.model.editing import D
from battleforge.core.model.fields import KeyPath, dotted, value_at
from battleforge.core.model.own_editing import OwnRuleEdits
from battleforge.core.model.own_tables import depth_of, keys_at, with_key_renamed
from battleforge.formulas.documents import Formulas
from battleforge.formulas.tree import Lookup, Stat
from battleforge.formulas.vocabulary import Table, Vocabulary, Word

WordStat = tuple[str, str]  # a kind of entry, and one of its stats that is a word


class FormulaEdits(OwnRuleEdits[D]):
    IDS: ClassVar[Mapping[str, WordStat]]  # what formulas call the ids of each table

    def programs(self, document: D) -> Formulas:
        raise NotImplementedError

    def formula_problems(self, document: D) -> Sequence[Violation]:
        return self.programs(document).violations

    def words_for(self, document: D, table: Table) -> Vocabulary:
        """That of the formulas which look up this table."""
        return self.programs(document).words

    def table_words(self, document: D, path: KeyPath, level: int) -> list[str]:
        table = value_at(document, path)
        words = _words(self.words_for(document, table))
        stats = _looked_up_by(self.programs(document), table, level)
        return sorted({word for stat in stats for word in words[stat].possible if word})

    def renaming(self, document: D, table: KeyPath, old: str, new: str) -> dict[KeyPath, object]:
        following = self._following_tables(document, table, old, new, keeps_old=False)
        return super().renaming(document, table, old, new) | following

    def users(self, document: D, table: KeyPath, key: str) -> list[str]:
        has_words = dotted(self.inside(document, table)) in self.IDS
        readers = self._readers(document, table, key) if has_words else []
        return [*super().users(document, table, key), *readers]

    def add(self, document: D, table: KeyPath, key: str, like: str | None = None) -> D:
        """A copy gets its original's rows and columns."""
        added = super().add(document, table, key, like)
        following = like and self._following_tables(document, table, like, key, keeps_old=True)
        return self.tweak(added, following) if following else added

    def _following_tables(
        self, document: D, table: KeyPath, old: str, new: str, keeps_old: bool
    ) -> dict[KeyPath, object]:
        if (ids := self.IDS.get(dotted(self.inside(document, table)))) is None:
            return {}
        tables, following = (*self.root(document), "tables"), dict[KeyPath, object]()
        for name, numbers in value_at(document, tables).items():
            changed, programs = numbers, self.programs(document)
            for level in (at for at in range(depth_of(numbers)) if old in keys_at(numbers, at)):
                if ids in _looked_up_by(programs, numbers, level):
                    changed = with_key_renamed(changed, level, old, new, keeps_old)
            if changed is not numbers:
                following[*tables, name] = changed
        return following


def _words(vocabulary: Vocabulary) -> dict[WordStat, Word]:
    return {
        (kind, key): stat
        for kind, entry in vocabulary.kinds.items()
        for key, stat in entry.stats.items()
        if isinstance(stat, Word) and stat.known is not None
    }


def _looked_up_by(programs: Formulas, table: Table, level: int) -> set[WordStat]:
    """What a level's keys stand for: as formulas use it, or else whatever has most of them."""
    words, keys = _words(programs.words), set(keys_at(table, level))
    used = {
        (stat.kind, stat.key)
        for program in programs.by_path.values()
        for lookup in program.all_of(Lookup)
        if lookup.table == table and level < len(lookup.keys)
        for stat in lookup.keys[level].all_of(Stat)
    }
    if all(isinstance(key, int) for key in keys):
        return set()
    shared = {stat: len(keys & (word.known or set())) for stat, word in words.items()}
    most = max(1, *shared.values())
    return used & words.keys() or {stat for stat, count in shared.items() if count == most}
