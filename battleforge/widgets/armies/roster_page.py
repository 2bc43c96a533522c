"""The roster: a page to print, or text to paste, and either to save."""

from functools import partial
from pathlib import Path

from battleforge.armies.rosters import Roster
from battleforge.files.editing import save_target
from battleforge.files.saving import save
from battleforge.widgets.armies.builder_state import BuilderState
from battleforge.widgets.armies.pieces import html
from battleforge.widgets.controls import HTML, Button
from battleforge.widgets.parts import box, button


class RosterPage:
    def __init__(self, state: BuilderState) -> None:
        self._html, self._state = HTML(), state
        printer = Button(description="Print").add_class("bf-print")  # studio.js does it
        saver = _saver(state, "Save as a web page", ".html")
        self.widget = box("bf-page", box("bf-line-up", printer, saver), self._html)

    def refresh(self) -> None:
        self._html.value = _roster(self._state)._repr_html_()


class TextPage:
    def __init__(self, state: BuilderState) -> None:
        self._html, self._state = HTML(), state
        copier = HTML(html["copy_button"]())
        saver = _saver(state, "Save as a text file", ".txt")
        self.widget = box("bf-page", box("bf-line-up", copier, saver), self._html)

    def refresh(self) -> None:
        self._html.value = html["plain_text"](_roster(self._state).text)


def _roster(state: BuilderState) -> Roster:
    return state.army.roster(state.catalog)


def _saver(state: BuilderState, label: str, suffix: str) -> Button:
    def write(path: Path) -> str:
        save(_roster(state), path)
        return f"Saved the roster as {save_target.short_path(path)}."

    def ask_and_write() -> str | None:
        path = save_target.suggested_path(state.army).with_suffix(suffix)
        if save_target.text_on_disk(path) is None:
            return write(path)
        text = f"{save_target.short_path(path)} already exists."
        return state.session.ask(text, {"Replace it": partial(write, path)})

    return button(label, partial(state.session.do, ask_and_write))
