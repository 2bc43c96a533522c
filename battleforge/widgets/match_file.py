"""The row with a file name, Save and Resume, and its question before a file is replaced."""

from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

from ipywidgets import Layout, Text

from battleforge.core.errors import BattleForgeError, UsageError
from battleforge.core.protocols import Match, with_setup
from battleforge.core.text.words import counted, only_letters
from battleforge.files.disk import is_file, typed_path
from battleforge.files.editing.save_target import free_path
from battleforge.files.loading import load
from battleforge.files.saving import save, saved_bytes
from battleforge.widgets.controls import HTML
from battleforge.widgets.parts import Act, box, button, set_visible
from battleforge.widgets.play_session import PlaySession


class MatchFile:
    def __init__(
        self,
        session: PlaySession[Any],
        press: Callable[[Act], None],
        resume: Callable[[Match], str],
    ) -> None:
        self._session = session
        self._usual_name = f"{only_letters(session.match.design.id, '-', also='')}-match.json"
        self._shown_file: Path | None = None
        self._field = Text(
            self._usual_name,
            tooltip="The file to save to or resume from",
            layout=Layout(flex="1 1 0", min_width="0", width="auto"),
        )
        self._field.observe(lambda _: self.drop_question(), "value")
        self._resume = button("Resume", partial(press, lambda: resume(self._saved_match())))
        self._asked_about: Path | None = None
        self._words = HTML()

        def answer(act: Callable[[Path], str]) -> None:
            if (path := self._asked_about) is not None:
                press(partial(act, path))

        keep_both = button("Keep both", partial(answer, self._write_beside), button_style="primary")
        replace = button("Replace it", partial(answer, self._write))
        cancel = button("Cancel", partial(answer, lambda _: "Nothing was saved."))
        answers = box("bf-buttons", keep_both, replace, cancel.add_class("bf-dismiss"))
        self._question = box("bf-file-question", self._words, answers)
        save_button = button("Save", partial(press, self._save))
        self.widget = box("bf-file", self._field, save_button, self._resume, self._question)
        self.widget.add_class("bf-submits")

    def refresh(self) -> None:
        set_visible(self._resume, not self._session.is_watching)
        if (file := self._session.setup.file) != self._shown_file:
            self._shown_file = file
            self._field.value = self._usual_name if file is None else _as_typed(file)

    def drop_question(self) -> None:
        self._asked_about = None
        set_visible(self._question, False)

    @property
    def _path(self) -> Path:
        return typed_path(self._field.value, ".json")

    @property
    def _match(self) -> Match:
        match: Match = self._session.whole_match
        return with_setup(match, self._session.setup)

    def _save(self) -> str:
        path, match = self._path, self._match
        saved_bytes(match, path)  # so that a file that may not be replaced is not asked about
        if (held := _other_play(path, match)) is None:
            return self._write(path)
        words = f'{path.name} holds {held}. "Keep both" saves this one as {free_path(path).name}.'
        self._asked_about, self._words.value = path, f'<span role="alert">{escape(words)}</span>'
        set_visible(self._question, True)
        return f"Not saved yet: choose what to do about {path.name}."

    def _write(self, path: Path) -> str:
        save(self._match, path)
        self._session.setup = self._session.setup._replace(file=path.absolute())
        return f"Saved the match to {path}."

    def _write_beside(self, path: Path) -> str:
        return self._write(free_path(path))

    def _saved_match(self) -> Match:
        match = load(path := self._path)
        if not isinstance(match, Match):
            raise UsageError(f"{path} is not a saved match. Name a file that Save wrote.")
        return match


def _as_typed(file: Path) -> str:
    return str(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file)


def _other_play(path: Path, match: Match) -> str | None:
    """What saving there would lose, in words. None if `match` only goes on from what is there."""
    if not is_file(path):
        return None
    try:
        saved: Match = load(path)
    except BattleForgeError:
        return "something that cannot be opened"
    is_same = (saved.design, saved.first, saved.seed) == (match.design, match.first, match.seed)
    if is_same and saved.history == match.history[: len(saved.history)]:
        return None
    what = "other play of this match" if is_same else f"another match of {saved.design.title}"
    return f"{what}, with {counted(len(saved.history), 'action')}"
