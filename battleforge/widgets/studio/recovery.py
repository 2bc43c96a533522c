"""Keeping unsaved work on disk, and offering it back when the editor is opened again."""

from functools import partial
from typing import Any

from battleforge.core.errors import SaveError
from battleforge.core.words import counted
from battleforge.files.drafts import Drafts, replayed
from battleforge.widgets.parts import Notice
from battleforge.widgets.session import Question, Session


class Recovery:
    def __init__(self, session: Session[Any]) -> None:
        self._session = session
        self._drafts = Drafts(session.opened)
        self._left = [each for each in self._drafts.recovered() if each.document != session.opened]
        self._kept = session.document, session.loaded
        self._has_warned = False
        self.offer = self._next_offer()

    def keep(self) -> None:
        """Bring the draft on disk up to date."""
        session = self._session
        document, loaded = state = session.document, session.loaded
        if session.is_drawing or all(a is b for a, b in zip(state, self._kept, strict=True)):
            return
        self._kept = state
        try:
            if document == loaded:
                self._drafts.forget()
            else:
                self._drafts.keep(document, loaded)
        except SaveError as error:
            if not self._has_warned:
                session.notice, self._has_warned = Notice.of(error), True

    def _next_offer(self) -> Question | None:
        if not self._left:
            return None
        draft = self._left[0]
        changes = counted(len(self._session.edits.changes(draft.base, draft.document)), "change")
        name = draft.base.origin.name if draft.base.origin else "a design with no file"
        text = f"There is unsaved work on {name} from {draft.time:%d %b, %H:%M}, with {changes}."
        if draft.is_outdated:
            text += " Its files have changed since. Where both changed a value, the draft's wins."
        if len(self._left) > 1:
            text += f" It is the newest of {len(self._left)} drafts."
        answers = {"Restore it": self._restore, "Discard it": self._discard, "Later": self._put_off}
        return Question(text, answers)

    def _restore(self) -> str:
        session, draft = self._session, self._left[0]
        if draft.base.origin == session.opened.origin:
            session.edit(partial(replayed, draft))
        else:
            session.settle(draft.base)
            session.edit(lambda _: draft.document)
        self._drafts.keep(session.document, session.loaded)  # before the old copy goes
        self._drafts.forget(draft.file)
        self._put_off()
        return "Restored. It is not saved yet."

    def _discard(self) -> str:
        self._drafts.forget(self._left.pop(0).file)
        self.offer = self._next_offer()
        return "Discarded the draft."

    def _put_off(self) -> None:
        self._left, self.offer = [], None
