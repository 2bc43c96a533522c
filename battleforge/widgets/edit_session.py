"""A document under edit: its history, and what is being said or asked. It holds no widget."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Generic

from battleforge.core.frozen import FrozenDict
from battleforge.core.model.changes import Change
from battleforge.core.model.editing import D, Edits
from battleforge.core.model.fields import KeyPath
from battleforge.core.model.file_model import Data
from battleforge.files.editing.save_target import in_place_of, with_sources_of
from battleforge.widgets.parts import Act, Notice, Reporter
from battleforge.widgets.timeline import Timeline


@dataclass
class Question:
    text: str
    answers: Mapping[str, Act | None]  # by label; None just dismisses it
    typed: str | None = None  # the contents of its text field, if it has one
    escape: str = ""  # the answer that Esc gives, if none just dismisses it
    lines: Mapping[str, str] = FrozenDict()  # what is said under some of the answers


class EditSession(Reporter, Generic[D]):
    def __init__(self, opened: D, edits: Edits[D]) -> None:
        super().__init__()
        self.edits = edits
        self.start_from(opened)

    def start_from(self, opened: D) -> None:
        """As if the editor had been opened on this."""
        self.opened = opened
        self.loaded = opened._as_loaded() or opened  # as its file has it
        self.question: Question | None = None
        self.is_drawing = False  # in the middle of a stroke, whose steps are not worth simulating
        self._timeline = Timeline([opened])
        self._gesture: tuple[Hashable, Timeline[D]] | None = None
        self._changes: tuple[D, D, dict[KeyPath, Change], list[Change]] | None = None

    @property
    def document(self) -> D:
        return self._timeline.present

    def do(self, act: Act) -> None:
        """Carry out what a person asked for, and show whatever it has to say."""
        self.notice = None
        with self.reporting():
            if said := act():
                self.notice = Notice(said)

    def ask(self, text: str, answers: Mapping[str, Act]) -> str | None:
        """Open a question, with Cancel as its last answer. As an `Act`, it has nothing to say."""
        self.question = Question(text, {**answers, "Cancel": None})
        return None

    def edit(self, change: Callable[[D], D], gesture: Hashable = None) -> None:
        """Edits of one gesture make one step. Each starts from how things were before the first."""
        if gesture is None or self._gesture is None or self._gesture[0] != gesture:
            self.end_gesture()
            self._gesture = gesture, self._timeline
        timeline = self._gesture[1].mapped()
        if (after := change(timeline.present)) != timeline.present:
            timeline.extend([after])
        self._timeline, self.question = timeline, None

    def enter(self, path: KeyPath, value: object) -> None:
        """Set one value, as a person asked."""
        self.do(lambda: self.edit(lambda document: self.edits.set(document, path, value)))

    def take(self, document: D) -> None:
        """An edit that puts a whole document in place of the present one."""
        self.edit(lambda _: in_place_of(document, self.loaded))

    @property
    def history(self) -> list[D]:
        """The document at each step, up to the present."""
        return self._timeline.past

    def end_gesture(self) -> None:
        self._gesture, self.is_drawing = None, False

    def can_step(self, direction: int) -> bool:
        return self._timeline.can_step(direction)

    def step(self, direction: int) -> None:
        """Undo (-1) or redo (1)."""
        self.end_gesture()
        self._timeline.step(direction)
        self.question = None

    def set_loaded(self, loaded: D) -> None:
        """Take this as what is on disk, for the present and for every step of the history."""
        self.end_gesture()
        self.loaded = loaded
        self._timeline = self._timeline.mapped(lambda document: with_sources_of(document, loaded))

    def tweak_every_step(self, changes: Data) -> None:
        """For what a file gives its document, such as an id, which Undo must not take back."""
        if changes:
            self._timeline = self._timeline.mapped(lambda document: document.tweak(changes))

    @property
    def changes(self) -> list[Change]:
        return self._compared()[1]

    def change_at(self, path: KeyPath) -> Change | None:
        return self._compared()[0].get(path)

    def _compared(self) -> tuple[dict[KeyPath, Change], list[Change]]:
        known = self._changes
        if known is None or known[0] is not self.loaded or known[1] is not self.document:
            found = self.edits.changes(self.loaded, self.document)
            by_path = {change.path: change for change in found if change.kind != "removed"}
            known = self._changes = self.loaded, self.document, by_path, found
        return known[2:]

    def reset(self, change: Change) -> None:
        self.edit(lambda document: self.edits.reset(self.loaded, document, change))
