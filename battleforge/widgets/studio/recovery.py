"""Keeping unsaved work on disk, and offering it back when the editor is opened again."""

from typing import Any

from battleforge.core.errors import SaveError
from battleforge.core.text.words import counted
from battleforge.files.editing import save_target
from battleforge.files.editing.drafts import Drafts
from battleforge.files.editing.merging import with_changes
from battleforge.files.formats import catalog_of
from battleforge.widgets.edit_session import EditSession, Question
from battleforge.widgets.parts import Notice


class Recovery:
    def __init__(self, session: EditSession[Any]) -> None:
        self._session, self._has_warned = session, False
        self._begin()
        self._left = self._drafts.recovered()
        self.offer = self._next_offer()

    def _begin(self) -> None:
        session = self._session
        self._opened, self._first_loaded = session.opened, session.loaded
        self._drafts = Drafts(session.opened)
        self._kept = session.document, session.loaded

    def follow(self) -> None:
        """When another design is started, the last one's draft stays, and this gets its own."""
        if self._session.opened is not self._opened:
            self._begin()
            self._put_off()

    def keep(self) -> None:
        """Bring the draft on disk up to date."""
        session = self._session
        document, loaded = state = session.document, session.loaded
        if session.is_drawing or all(a is b for a, b in zip(state, self._kept, strict=True)):
            return
        self._kept = state
        # Until a save, going back to the file's value undoes a tweak in the cell, which is work.
        has_saved = loaded is not self._first_loaded
        try:
            if document == loaded and (has_saved or loaded == session.opened):
                self._drafts.forget()
            else:
                self._drafts.keep(document, loaded)
        except SaveError as error:
            if not self._has_warned:
                session.notice, self._has_warned = Notice.of(error), True

    def _next_offer(self) -> Question | None:
        if not self._left:
            return self._damage_notice()
        session, draft = self._session, self._left[0]
        is_same_file = draft.base.origin == session.opened.origin
        earlier = session.opened if is_same_file and not draft.is_other_start else draft.base
        changes = counted(len(session.edits.changes(earlier, draft.document)), "change")
        name = draft.base.origin.name if draft.base.origin else "a design with no file"
        if draft.is_other_start and (catalog := catalog_of(draft.base)):
            name += f", begun from {catalog.id},"
        text = f"There is unsaved work on {name} from {draft.time:%d %b, %H:%M}, with {changes}."
        if draft.undoes:
            text += f" Its files have changed since, and restoring undoes that for {draft.undoes}."
        elif draft.is_outdated:
            text += " Its files have changed since, and restoring keeps those changes."
        if len(self._left) > 1:
            text += f" It is the newest of {len(self._left)} drafts."
        if any(each.time > draft.time for each in self._drafts.damaged):
            text += " A later draft cannot be read."
        answers = {"Restore it": self._restore, "Discard it": self._discard, "Later": self._put_off}
        return Question(text, answers, escape="Later")

    def _damage_notice(self) -> Question | None:
        if not self._drafts.damaged:
            return None
        time, file, is_newer = self._drafts.damaged[0]
        cause = "a newer BattleForge wrote it" if is_newer else "it is damaged or cut short"
        text = (
            f"A draft from {time:%d %b, %H:%M}, perhaps of this design, cannot be restored: "
            f"{cause}. Its file is {save_target.short_path(file)}."
        )
        return Question(
            text, {"Set it aside": self._set_aside, "Later": self._put_off}, escape="Later"
        )

    def _restore(self) -> str:
        session, draft = self._session, self._left[0]
        if draft.is_other_start:
            session.start_from(draft.base)
            self._begin()
        elif draft.base.origin != session.opened.origin:
            session.set_loaded(draft.base)
        # What was done while the offer was showing stays too.
        merged = with_changes(session.document, session.opened, draft.document)
        session.edit(lambda _: merged.document)
        self._drafts.keep(session.document, session.loaded)  # before the old copy goes
        self._drafts.forget(draft.file)
        self._left, self.offer = [], self._damage_notice()
        if not merged.overruled:
            return "Restored. It is not saved yet."
        return f"Restored, over your own change to {merged.places}. Undo brings that back."

    def _discard(self) -> str:
        self._drafts.forget(self._left.pop(0).file)
        self.offer = self._next_offer()
        return "Discarded the draft."

    def _set_aside(self) -> str:
        kept = self._drafts.set_aside(self._drafts.damaged[0].file)
        del self._drafts.damaged[0]
        self.offer = self._next_offer()
        return f"It is kept as {save_target.short_path(kept)}."

    def _put_off(self) -> None:
        self._left, self.offer = [], None
