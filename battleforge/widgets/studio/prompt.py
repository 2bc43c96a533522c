"""The bar that asks a question, such as whether to overwrite a file."""

from collections.abc import Callable
from html import escape
from typing import Any

from battleforge.widgets.controls import HTML, Text
from battleforge.widgets.edit_session import EditSession, Question
from battleforge.widgets.parts import Chip, Chips, UserInput, box, set_visible


class Prompt:
    def __init__(self, session: EditSession[Any], standing: Callable[[], Question | None]) -> None:
        """The `standing` question shows whenever the session has no other."""
        self._session, self._standing = session, standing
        self._question: Question | None = None
        self._input = UserInput()
        self._text = HTML()
        self._field = Text(continuous_update=False).add_class("bf-text")
        self._input.listen(self._field, self._on_typing)
        self._answers = Chips(self._answer)
        self.widget = box("bf-prompt", self._text, self._field, self._answers)
        self.widget.add_class("bf-submits")

    def refresh(self) -> None:
        if self._session.is_drawing:  # hiding the bar now would move the map under the pointer
            return
        question = self._session.question or self._standing()
        set_visible(self.widget, question)
        if question is not None and question is not self._question:
            self._text.value = f'<span role="alert">{escape(question.text)}</span>'
            self._answers.show(  # Esc presses the answer that decides nothing
                Chip(
                    label,
                    label,
                    question.lines.get(label, ""),
                    "bf-dismiss " * (not act or label == question.escape)
                    + "bf-explained" * (label in question.lines),
                )
                for label, act in question.answers.items()
            )
            set_visible(self._field, question.typed is not None)
            if question.typed is not None:
                with self._input.ignored():
                    self._field.value = question.typed
                self._field.focus()
        self._question = question

    def submit(self) -> None:
        """Give the first answer, as Enter does in the text field."""
        if self._question is not None:
            self._answer(next(iter(self._question.answers)))

    def _on_typing(self, text: str) -> None:
        if self._question is not None:
            self._question.typed = text

    def _answer(self, label: str) -> None:
        session, question = self._session, self._question
        if question is None or label not in question.answers:
            return

        def answer() -> str | None:
            session.question = None
            try:
                return act() if (act := question.answers[label]) else None
            except Exception:
                if question.typed is not None:  # so that what was typed can be corrected
                    session.question = question
                raise

        session.do(answer)
