"""The roster: a page to print, or text to paste, and either to save."""

from functools import partial
from pathlib import Path

from battleforge.armies.rosters import Roster
from battleforge.files.editing import save_target
from battleforge.files.saving import save
from battleforge.widgets.armies.builder_state import Drafting
from battleforge.widgets.armies.pieces import html
from battleforge.widgets.controls import HTML, Button
from battleforge.widgets.edit_session import Question
from battleforge.widgets.parts import box, button


class RosterPage:
    def __init__(self, drafting: Drafting) -> None:
        self._sheet, self._drafting = HTML(), drafting
        printer = Button(description="Print").add_class("bf-print")  # studio.js does it
        saver = _saver(drafting, "Save as a web page", ".html")
        self.widget = box("bf-page", box("bf-line-up", printer, saver), self._sheet)

    def refresh(self) -> None:
        self._sheet.value = _roster(self._drafting)._repr_html_()


class TextPage:
    def __init__(self, drafting: Drafting) -> None:
        self._sheet, self._drafting = HTML(), drafting
        copier = HTML(html["copy_button"]())
        saver = _saver(drafting, "Save as a text file", ".txt")
        self.widget = box("bf-page", box("bf-line-up", copier, saver), self._sheet)

    def refresh(self) -> None:
        self._sheet.value = html["plain_text"](_roster(self._drafting).text)


def _roster(drafting: Drafting) -> Roster:
    return drafting.army.roster(drafting.catalog)


def _saver(drafting: Drafting, label: str, suffix: str) -> Button:
    def write(path: Path) -> str:
        save(_roster(drafting), path)
        return f"Saved the roster as {save_target.short_path(path)}."

    def ask_and_write() -> str | None:
        path = save_target.suggested_path(drafting.army).with_suffix(suffix)
        if save_target.text_on_disk(path) is None:
            return write(path)
        answers = {"Replace it": partial(write, path), "Cancel": None}
        drafting.session.question = Question(
            f"{save_target.short_path(path)} already exists.", answers
        )
        return None

    return button(label, partial(drafting.session.do, ask_and_write))
