"""Unsaved work, kept on disk so that it outlives the kernel."""

import json
import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Generic, NamedTuple

from pydantic import StrictStr

from battleforge.core.errors import BattleForgeError, NewerFormatError, SaveError
from battleforge.core.model.documents import Document, Source
from battleforge.core.model.file_model import Data, FileModel
from battleforge.core.model.formats import pop_format
from battleforge.files import workspace
from battleforge.files.disk import not_saved, parse, read_text, write_bytes
from battleforge.files.editing.merging import with_changes
from battleforge.files.formats import D, catalog_of, with_catalog_source
from battleforge.files.history import make_private_folder
from battleforge.files.loading import load

DRAFT_FORMAT = "battleforge.draft/1"
FOLDER = ".battleforge-drafts"


class SavedDraft(FileModel):
    kind: StrictStr  # the design's format
    opened: StrictStr  # what the editor was opened on
    home: StrictStr  # the file that it has saved to since, if any; the format fixes this key
    base: Data  # the design as its file held it
    started: Data | None = None  # and as the editor was given it, tweaks included
    design: Data


class Recovered(NamedTuple, Generic[D]):
    document: D  # as it would be restored
    base: D  # what is saved of it
    is_outdated: bool  # whether that has changed since
    undoes: str  # the places where restoring would undo such a change
    time: datetime
    file: Path
    is_other_start: bool  # whether it is of a new design too, but on another catalog


class Damaged(NamedTuple):
    time: datetime
    file: Path
    is_newer: bool  # than this release can read


class Drafts(Generic[D]):
    """Each editor writes a file of its own, so that none replaces what another left behind."""

    def __init__(self, opened: D) -> None:
        self._workspace = workspace.workspace_folder(opened.origin).resolve()
        self._folder = self._workspace / FOLDER
        self._file = self._folder / f"{secrets.token_hex(6)}.json"
        self._opened = opened
        self.damaged: list[Damaged] = []  # those that `recovered` could not read

    def keep(self, document: D, base: D) -> None:
        draft = SavedDraft(
            kind=document.FORMAT,
            opened=self._name(self._opened),
            home=self._name(base),
            base=base.to_data(),
            started=self._opened.to_data(),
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

    def set_aside(self, file: Path) -> Path:
        """Under a name that is not offered again."""
        try:
            return file.replace(file.with_suffix(".damaged"))
        except OSError as error:
            raise not_saved(file, error, "move it by hand") from None

    def recovered(self) -> list[Recovered[D]]:
        """What other editors of this design left unsaved, newest first."""
        found, self.damaged = [], []
        for file in self._folder.glob("*.json"):
            with suppress(OSError):  # another editor may remove its draft at any moment
                time = datetime.fromtimestamp(file.stat().st_mtime)
                try:
                    found += [self._read(file, time)] if file != self._file else []
                except BattleForgeError as error:
                    is_newer = isinstance(error, NewerFormatError)
                    self.damaged += [Damaged(time, file, is_newer)] if file.exists() else []
        offered: list[Recovered[D]] = []
        for draft in sorted(filter(None, found), key=lambda each: each.time, reverse=True):
            if draft.document in (each.document for each in offered):
                self.forget(draft.file)
            elif draft.document != self._opened:
                offered.append(draft)
        return offered

    def _read(self, file: Path, time: datetime) -> Recovered[D] | None:
        data = parse(read_text(file), file)
        name, opened = self._name(self._opened), self._opened
        if data.get("kind", opened.FORMAT) != opened.FORMAT:
            return None
        if name not in (data.get("opened", name), data.get("home")):
            return None
        data.setdefault("format", None)
        pop_format(data, [DRAFT_FORMAT], str(file))
        draft = SavedDraft.from_data(data, str(file))
        # Reading them fills in the keys that formats have gained since.
        begun_from, started, design = (
            type(opened).from_data(each, str(file))
            for each in (draft.base, draft.started or opened.to_data(), draft.design)
        )
        base = opened._as_loaded() or opened
        is_other_start = opened.origin is None and _catalog_id(started) != _catalog_id(opened)
        if is_other_start:
            base = _with_bundled_catalog(started)
        with suppress(BattleForgeError):
            if draft.home != name:
                saved = load(self._workspace / draft.home)
                base = saved if isinstance(saved, type(opened)) else base
        # Whatever has changed in the files since then stays, unless the draft changed it.
        merged = with_changes(base, begun_from, design)
        document = merged.document
        if document == base and design != begun_from:
            self.forget(file)  # all of it has been saved since
            return None
        if base.origin == opened.origin and not is_other_start:
            # So does a new tweak in the cell. A value that was set back to the file's differs
            # only from `started`.
            on_cell = with_changes(opened, base, document).document
            started = with_changes(base, begun_from, started).document
            document = with_changes(on_cell, started, document).document
        is_outdated = base != begun_from
        return Recovered(document, base, is_outdated, merged.places, time, file, is_other_start)

    def _name(self, document: Document) -> str:
        """Paths start from the workspace, so that drafts can move with it."""
        path = document.origin
        if path is None or workspace.is_bundled(path):
            return document.id
        is_inside = path.is_relative_to(self._workspace)
        return (path.relative_to(self._workspace) if is_inside else path).as_posix()


def _catalog_id(document: Document) -> str | None:
    return catalog.id if (catalog := catalog_of(document)) else None


def _with_bundled_catalog(document: D) -> D:
    """A draft does not say where its catalog came from. Without that, a save would copy it all."""
    with suppress(BattleForgeError):
        catalog, own = load(_catalog_id(document) or ""), catalog_of(document)
        extending = Source(loaded=own, base=catalog)
        return with_catalog_source(document, catalog._source if catalog == own else extending)
    return document
