"""The roster, to print or to save."""

from functools import partial
from pathlib import Path

from battleforge.files import homes
from battleforge.files.saving import save
from battleforge.widgets.armies.drafting import Drafting
from battleforge.widgets.controls import HTML, Button
from battleforge.widgets.parts import box, button
from battleforge.widgets.session import Question


class RosterPage:
    def __init__(self, drafting: Drafting) -> None:
        self._drafting, self._sheet = drafting, HTML()
        printer = Button(description="Print").add_class("bf-print")  # studio.js does it
        saver = button("Save as a web page", partial(drafting.session.do, self._save))
        self.widget = box("bf-page", box("bf-line-up", printer, saver), self._sheet)

    def refresh(self) -> None:
        self._sheet.value = self._drafting.army.roster(self._drafting.catalog)._repr_html_()

    def _save(self) -> str | None:
        path = homes.suggested_path(self._drafting.army).with_suffix(".html")
        if homes.text_on_disk(path) is None:
            return self._write(path)
        answers = {"Replace it": partial(self._write, path), "Cancel": None}
        text = f"{homes.short_path(path)} already exists."
        self._drafting.session.question = Question(text, answers)
        return None

    def _write(self, path: Path) -> str:
        save(self._drafting.army.roster(self._drafting.catalog), path)
        return f"Saved the roster as {homes.short_path(path)}."
