"""Unsaved work, kept on disk so that it outlives the kernel."""

import json
import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from pydantic import StrictStr

from battleforge.core.documents import Document
from battleforge.core.errors import BattleForgeError, SaveError
from battleforge.core.models import Data, Table
from battleforge.files import workspace
from battleforge.files.disk import parse, read_text, write_bytes
from battleforge.files.history import make_private_folder
from battleforge.files.homes import rehomed
from battleforge.files.loading import load
from battleforge.files.overlays import patched

D = TypeVar("D", bound=Document)

DRAFT_FORMAT = "battleforge.draft/1"
FOLDER = ".battleforge-drafts"


class SavedDraft(Table):
    kind: StrictStr  # the design's format
    opened: StrictStr  # what the editor was opened on
    home: StrictStr  # and what it has saved to since, if anything
    base: Data  # the design as it was then
    design: Data


class Recovered(NamedTuple, Generic[D]):
    document: D
    base: D  # what is saved of it
    is_outdated: bool  # whether that has changed since
    time: datetime
    file: Path


def replayed(draft: Recovered[D], present: D) -> D:
    """The draft's changes, on top of whatever has been done since it was offered."""
    return _patched(present, draft.base.to_data(), draft.document)


def _patched(present: D, base: Data, draft: D) -> D:
    """The draft as it is, where the two do not fit together."""
    with suppress(BattleForgeError):
        draft = type(draft).from_data(patched(present.to_data(), base, draft.to_data()), "")
    return rehomed(draft, present)


class Drafts(Generic[D]):
    """Each editor writes a file of its own, so that none replaces what another left behind."""

    def __init__(self, opened: D) -> None:
        self._workspace = workspace.workspace_folder(opened.origin).resolve()
        self._folder = self._workspace / FOLDER
        self._file = self._folder / f"{secrets.token_hex(6)}.json"
        self._opened = opened

    def keep(self, document: D, base: D) -> None:
        draft = SavedDraft(
            kind=document.FORMAT,
            opened=self._name(self._opened),
            home=self._name(base),
            base=base.to_data(),
            design=document.to_data(),
        )
        try:
            make_private_folder(self._folder)
            text = json.dumps({"format": DRAFT_FORMAT, **draft.to_data()})
            write_bytes(self._file, text.encode(), keeps_history=False)
        except OSError:
            raise SaveError(
                f"Cannot write in {self._folder}, so unsaved work would not survive a restart. "
                "Save often."
            ) from None

    def forget(self, file: Path | None = None) -> None:
        with suppress(OSError):
            (file or self._file).unlink()

    def recovered(self) -> list[Recovered[D]]:
        """What other editors of this design left unsaved, newest first."""
        found = []
        for file in self._folder.glob("*.json"):
            with suppress(BattleForgeError, OSError):  # a file that cannot be read is left alone
                if file != self._file and (draft := self._read(file)):
                    found.append(draft)
        offered: list[Recovered[D]] = []
        for draft in sorted(found, key=lambda each: each.time, reverse=True):
            if draft.document == draft.base or draft.document in (o.document for o in offered):
                self.forget(draft.file)
            else:
                offered.append(draft)
        return offered

    def _read(self, file: Path) -> Recovered[D] | None:
        data = parse(read_text(file), file)
        if data.pop("format", None) != DRAFT_FORMAT:
            return None
        draft, name = SavedDraft.from_data(data, str(file)), self._name(self._opened)
        if draft.kind != self._opened.FORMAT or name not in (draft.opened, draft.home):
            return None
        model, base = type(self._opened), self._opened._as_loaded() or self._opened
        document = model.from_data(draft.design, str(file))
        with suppress(BattleForgeError):
            if draft.home != name and isinstance(home := load(self._workspace / draft.home), model):
                base = home
        # Whatever has changed in the files since then stays, unless the draft changed it.
        begun_from = model.from_data(
            draft.base, str(file)
        )  # with the keys added since it was saved
        document = _patched(base, begun_from.to_data(), document)
        time = datetime.fromtimestamp(file.stat().st_mtime)
        return Recovered(document, base, base.to_data() != begun_from.to_data(), time, file)

    def _name(self, document: Document) -> str:
        """Paths start from the workspace, so that drafts can move with it."""
        path = document.origin
        if path is None or workspace.is_bundled(path):
            return document.id
        is_inside = path.is_relative_to(self._workspace)
        return (path.relative_to(self._workspace) if is_inside else path).as_posix()
