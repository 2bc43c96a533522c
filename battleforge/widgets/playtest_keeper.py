"""The checkbox that keeps every finished playtest in a folder."""

import os
from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

from battleforge.core.errors import BattleForgeError
from battleforge.core.protocols import with_setup
from battleforge.files import playtests
from battleforge.widgets.controls import HTML, Checkbox
from battleforge.widgets.parts import Act, Notice, UserInput, box, set_visible
from battleforge.widgets.play_session import PlaySession

Keep = bool | str | os.PathLike[str]


def folder_meant(keep: Keep | None) -> Path | None:
    """By `play`'s argument. Without one, it is whatever the checkbox last said."""
    if keep is None:
        return playtests.remembered_folder()
    if keep is False:
        return None
    return playtests.checked_folder("keep", playtests.USUAL_FOLDER if keep is True else keep)


class PlaytestKeeper:
    def __init__(self, session: PlaySession[Any], press: Callable[[Act], None]) -> None:
        self._session = session
        self._input = UserInput()
        self._box = Checkbox(description="Keep playtests", indent=False)
        self._input.listen(self._box, lambda is_on: press(partial(self._switch, is_on)))
        self._note = HTML()
        self.widget = box("bf-keep", self._box, self._note)
        self._tried: tuple[object, str] = None, ""  # the last match, and what came of it
        self._use(None)

    def start(self, folder: Path | None) -> None:
        self._use(folder)
        self.refresh()

    def _use(self, folder: Path | None) -> None:
        self._name = folder or Path(playtests.USUAL_FOLDER)
        self._folder = self._name.absolute()  # a later cell may change the current folder
        with self._input.ignored():
            self._box.value = folder is not None
        self._box.tooltip = f"Save every finished match in {self._folder}. This is remembered."

    def _switch(self, is_on: bool) -> str:
        self._tried = None, ""
        playtests.remember_folder(self._name if is_on else None)
        if is_on:
            return f"From now on, every match that you finish is saved in {self._name}."
        return "Finished matches are no longer kept. Those already saved are still there."

    def refresh(self) -> None:
        """It also saves a match that has just been finished."""
        session, note = self._session, ""
        if self._box.value and session.is_played_out:
            if self._tried[0] is not session.match:
                self._tried = session.match, self._keep()
            note = self._tried[1]
        elif self._box.value and session.setup.seated_at:
            advice = "It will be saved, but its players have changed. Restart for one that counts."
            note = _note("a study will skip this one", advice)
        elif self._box.value:
            note = _note(f"in the folder {self._name}", str(self._folder))
        self._note.value = note
        set_visible(self.widget, not session.is_watching)

    def _keep(self) -> str:
        session = self._session
        try:
            path = playtests.keep(with_setup(session.match, session.setup), self._folder)
        except BattleForgeError as error:
            session.notice = Notice.of(error)
            return _note("this one was not saved", str(error), "bf-not-kept")
        return _note(f"saved as {path.name}", str(path), "bf-kept")


def _note(text: str, tooltip: str, kind: str = "bf-quiet") -> str:
    return f'<div class="bf-name {kind}" title="{escape(tooltip)}">{escape(text)}</div>'
