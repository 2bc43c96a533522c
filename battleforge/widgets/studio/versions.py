"""History: offering the earlier versions of an editor's file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from battleforge.core.errors import BattleForgeError, UsageError
from battleforge.core.model.documents import Document
from battleforge.core.text.words import counted
from battleforge.files import history
from battleforge.files.disk import read_text
from battleforge.files.editing import restoring, save_target, sharing
from battleforge.files.loading import load_file
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.parts import Act

MOST_SHOWN = 4


class Versions:
    def __init__(self, session: EditSession[Any], reload: Callable[[], object]) -> None:
        self._session, self._reload = session, reload

    def offer(self, start: int = 0) -> None:
        path = save_target.save_path(self._session.loaded)
        if path is None:
            raise UsageError("This has no file yet. Each save will keep the version it replaces.")
        versions = restoring.earlier_versions(path)
        answers: dict[str, Act] = {
            self._label(path, each): partial(self._check, path, each)
            for each in versions[start : start + MOST_SHOWN]
        }
        if versions[start + MOST_SHOWN :]:
            answers["Older"] = partial(self.offer, start + MOST_SHOWN)
        text = f"Put back an earlier {path.name}? The present one is kept too."
        shared = sharing.shared_file(self._session.loaded)
        if shared and shared.origin and shared.origin != path and history.versions(shared.origin):
            text += f" {shared.origin.name} has a history of its own: open it to see that."
        self._session.ask(text, answers)

    def _label(self, path: Path, version: history.Version) -> str:
        session = self._session
        try:
            held = self._held(path, version)
        except BattleForgeError:
            summary = "does not load"
        else:
            is_other = held.id != session.loaded.id
            changes = 0 if is_other else len(session.edits.changes(held, session.loaded))
            summary = held.id if is_other else counted(changes, "difference")
            summary += ", invalid" * bool(restoring.problems_of(held))
        return f"{version.number}: {version.saved:%d %b, %H:%M} ({summary})"

    def _held(self, path: Path, version: history.Version) -> Document:
        held: Document = load_file(path, {path: read_text(version.path)})
        if type(held) is not type(self._session.loaded):
            raise UsageError(f"{version.path} holds something else.")
        return held

    def _check(self, path: Path, version: history.Version) -> str | None:
        try:
            held = self._held(path, version)
        except BattleForgeError as error:
            kept = save_target.short_path(version.path)
            raise UsageError(f"That version does not load. It is kept as {kept}. {error}") from None
        if not (problems := restoring.problems_of(held)):
            return self._restore(path, version)
        text = f"With today's files, that version has {problems}"
        return self._session.ask(text, {"Restore anyway": partial(self._restore, path, version)})

    def _restore(self, path: Path, version: history.Version) -> str:
        said = restoring.restore(path, version.number)
        self._reload()
        return " ".join([*said, "Undo brings back what was on screen."])
