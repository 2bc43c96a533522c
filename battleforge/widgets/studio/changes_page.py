"""The list of what differs from the loaded file, each with its reset."""

from difflib import SequenceMatcher
from functools import partial
from html import escape
from typing import Any

from battleforge.core.model.changes import Change
from battleforge.core.model.fields import dotted, fields_of, value_at
from battleforge.core.model.file_model import FileModel
from battleforge.core.text.words import grid_change
from battleforge.formulas.scripts import as_text
from battleforge.widgets.controls import HTML, Box
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.forms.entries import ask_to_delete
from battleforge.widgets.forms.rows import value_text
from battleforge.widgets.parts import box, button

MOST_SHOWN = 60


class ChangesPage:
    def __init__(self, session: EditSession[Any]) -> None:
        self._session = session
        self._note = HTML().add_class("bf-heading")
        self._rows: list[Box] = []
        self.widget = box("bf-page")

    def refresh(self) -> None:
        session = self._session
        changes, origin = session.changes[:MOST_SHOWN], session.loaded.origin
        basis = origin.name if origin else "what was opened"
        note = f"What differs from {basis}:" if changes else f"Nothing differs from {basis}."
        if len(session.changes) > MOST_SHOWN:
            note = f"The first {MOST_SHOWN} of {len(session.changes)} differences from {basis}:"
        self._note.value = escape(note)
        for position in range(len(self._rows), len(changes)):
            reset = button("Reset", partial(session.do, partial(self._reset, position)))
            self._rows.append(box("bf-change", HTML(), reset))
        for row, change in zip(self._rows, changes, strict=False):
            place = escape(self._place(change))
            words = _lines_html(change) if self._is_formula(change) else escape(_words(change))
            row.children[0].value = f"<b>{place}</b> {words}"
        self.widget.children = [self._note, *self._rows[: len(changes)]]

    def _is_formula(self, change: Change) -> bool:
        table = value_at(self._session.document, change.path[:-1])
        fields = fields_of(type(table)) if isinstance(table, FileModel) else ()
        return any(f.name == change.path[-1] and f.hint.control == "formula" for f in fields)

    def _place(self, change: Change) -> str:
        session, path = self._session, change.path
        if change.kind == "removed" and isinstance(path[-1], int) and hasattr(change.before, "id"):
            return dotted((path[-2], change.before.id))
        return session.edits.label(session.document, path)

    def _reset(self, position: int) -> str | None:
        for change in self._session.changes[position : position + 1]:
            if change.kind == "added" and isinstance(key := change.path[-1], str):
                return ask_to_delete(self._session, change.path[:-1], key)
            self._session.reset(change)
        return None


def _lines_html(change: Change) -> str:
    """Only the lines that differ."""
    before, after = (
        [] if each is None else as_text(each).splitlines() for each in (change.before, change.after)
    )
    lines = []
    for kind, start, stop, new_start, new_stop in SequenceMatcher(a=before, b=after).get_opcodes():
        if kind != "equal":
            lines += [f"<del>{escape(line)}</del>" for line in before[start:stop]]
            lines += [f"<ins>{escape(line)}</ins>" for line in after[new_start:new_stop]]
    return f'<div class="bf-diff">{"".join(lines)}</div>'


def _words(change: Change) -> str:
    before, after = change.before, change.after
    if change.kind == "renamed":
        return f"renamed from {before}"
    if change.kind != "changed":
        return change.kind
    if isinstance(before, FileModel) != isinstance(after, FileModel):
        return "added" if before is None else "removed"
    if change.path == ("map",):
        return grid_change(before, after, "\N{RIGHTWARDS ARROW}")
    return f"{value_text(before)} \N{RIGHTWARDS ARROW} {value_text(after)}"
