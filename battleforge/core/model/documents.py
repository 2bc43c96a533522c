"""Tables that are whole files, and what they remember of where they came from."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Self

from pydantic import PrivateAttr, model_validator

from battleforge.core.errors import Violation
from battleforge.core.model.file_model import Data, FileModel, Id, fields_by_key
from battleforge.core.model.references import Ids, accented_ids, with_references_respelt
from battleforge.core.model.tweaks import UnknownPathError, assign, check_start, checked_changes
from battleforge.core.supplied import supplied

UNTITLED = "untitled"  # the id of a new design, until it is saved under a name


@dataclass(frozen=True)
class Source:
    """How a document was read, so that it can be written back the same way."""

    path: Path | None = None  # None for a catalog written inside a scenario
    text: str = ""
    loaded: "Document | None" = None  # the document before any tweak
    base: "Document | None" = None  # what it extends
    # In an editor, another file whose design was put in this one's place.
    taken_from: Path | None = field(default=None, kw_only=True)


class Document(FileModel):
    """A catalog or a design. Where it came from is no part of its equality."""

    FORMAT: ClassVar[str]
    NOUN: ClassVar[str] = "design"
    SUFFIX: ClassVar[str] = ".toml"
    HOW_TO_PLAY: ClassVar[str] = ""  # for one that is played only as a part of something else

    id: Id
    _source: Source = PrivateAttr(default=Source())

    @model_validator(mode="before")
    @classmethod
    def _respelt_references(cls, data: object) -> object:
        return with_references_respelt(cls, data, cls._accented_ids(data))

    @classmethod
    def _accented_ids(cls, data: object) -> Ids:
        return accented_ids(cls, data)

    def validate(self) -> list[Violation]:  # type: ignore[override]  # pydantic's is deprecated
        """Every rule that this breaks; empty if there is none."""
        return list(self._find_violations())

    def warnings(self) -> list[Violation]:
        """What is probably a mistake, but breaks no rule. A design with warnings can be played."""
        return list(self._find_warnings())

    @supplied
    def _find_violations(self) -> Iterable[Violation]:
        raise NotImplementedError

    @supplied
    def _find_warnings(self) -> Iterable[Violation]:
        return ()

    def tweak(self, changes: Mapping[str, object]) -> Self:
        """A copy with changes made by path: the file's keys, joined with dots."""
        return self._tweaked(self.to_data(), changes)

    def _tweaked(self, data: Data, changes: Mapping[str, object]) -> Self:
        for path, value in checked_changes(changes).items():
            try:
                self._assign(data, path.split("."), value)
            except UnknownPathError as unknown:
                raise unknown.explained(self.id, path) from None
        return self.from_data(data, f"{self.id}, as tweaked")._with_source(self._source)

    def _assign(self, data: Data, steps: list[str], value: object) -> None:
        check_start(steps, data, fields_by_key(type(self)))
        assign(data, type(self), steps, value)

    @property
    def origin(self) -> Path | None:
        """The file that this was loaded from, if any."""
        return self._source.path

    def _lineage(self) -> "list[Document]":
        """This, and those that it extends."""
        return [self, *(self._source.base._lineage() if self._source.base else ())]

    def _data_under(self, overlay: Data) -> Data:
        """Its data for a file that extends it, without the keys that `overlay` displaces."""
        return self.to_data()

    def _with_defaults(self, data: Data) -> Data:
        """Its data, with the defaults that `to_data` leaves out."""
        return data

    def _with_source(self, source: Source) -> Self:
        copy = self.model_copy()
        copy._source = source
        return copy

    def _as_loaded(self) -> "Self | None":
        loaded = self._source.loaded
        return loaded._with_source(self._source) if isinstance(loaded, type(self)) else None

    def _identity(self) -> Hashable:
        return tuple(getattr(self, name) for name in type(self).model_fields)

    @property
    def is_tweaked(self) -> bool:
        """Whether this differs from what was loaded."""
        return self._source.loaded is not None and self != self._source.loaded

    def _provenance(self) -> str:
        origin = f", from {self.origin.name}" if self.origin else ""
        return origin + (", tweaked" if self.is_tweaked else "")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __str__(self) -> str:
        return repr(self)
