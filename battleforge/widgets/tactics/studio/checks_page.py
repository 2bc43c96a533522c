"""A catalog's `[[checks]]` in the studio: whether each holds, and new ones from the duel."""

from collections.abc import Callable
from functools import partial
from typing import Any

from battleforge.analysis.tactics.exact.checks import SLACK, checks, checks_text, tally
from battleforge.core.errors import InvalidDesignError, UsageError, Violation, violation
from battleforge.core.model.editing import table_path
from battleforge.core.model.fields import value_at
from battleforge.core.model.file_model import Data
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.model.worked_examples import Check
from battleforge.widgets.controls import HTML
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.forms.groups import Forms
from battleforge.widgets.forms.rows import value_text
from battleforge.widgets.parts import Pool, box, button, macros

MOST_WATCHED = 30  # more are run only on their page, since every key typed runs them all
_PINNED = ("damage", "strikes", "strikes_back", "dealt", "taken")

_macros = macros("tactics/studio/checks.html", value_text=value_text)


class Verdicts:
    """Of the design as it stands. They are worked out once for each version of its catalog."""

    def __init__(self, session: EditSession[Any]) -> None:
        self._session, self.path = session, table_path(session.document, "checks")
        self._judged: object = None
        self._found: tuple[str, dict[int, list[Data]]] = "", {}

    @property
    def checks(self) -> tuple[Check, ...]:
        return tuple(value_at(self._session.document, self.path))

    def found(self) -> tuple[str, dict[int, list[Data]]]:
        """The tally, and each check's rows by position. A catalog with a problem has neither."""
        design = self._session.document
        state = value_at(design, self.path[:-1]), design._programs.words
        if state != self._judged:
            self._found, self._judged = _judged(design), state
        return self._found

    def warnings(self) -> list[Violation]:
        if not 0 < len(self.checks) <= MOST_WATCHED:
            return []
        return [
            violation("failed_check", _failure(rows))
            for rows in self.found()[1].values()
            if any(row["verdict"] != "passes" for row in rows)
        ]


def _judged(design: Catalog | Scenario) -> tuple[str, dict[int, list[Data]]]:
    try:
        table = checks(design)
    except InvalidDesignError:
        return "", {}
    rows: dict[int, list[Any]] = {}
    for row in checks_text(table).to_dict("records"):
        rows.setdefault(row["check"] - 1, []).append({"note": "", **row})
    return tally(table), rows


def _failure(rows: list[Data]) -> str:
    row = next(row for row in rows if row["verdict"] != "passes")
    told = row["note"] or f"It expects {row['key']} {row['expected']}, and finds {row['found']}."
    return f'A check fails: "{row["name"]}". {told} See Rules, then Checks.'


def pinned(design: Catalog | Scenario, setting: Data) -> Data:
    """A check that expects whatever the rules give now in this setting."""
    table = checks(design.tweak({"checks": [setting | dict.fromkeys(_PINNED, 0)]}))
    if table["verdict"][0] == "broken":
        raise UsageError(f"This duel cannot be pinned. {table['note'][0]}")
    if table["found"][0] is None:
        return setting | {"in_reach": False}
    return setting | dict(zip(table["key"], map(_written, table["found"]), strict=True))


def _written(figure: object) -> object:
    """A whole number must match exactly, so nothing is rounded to one."""
    if not isinstance(figure, float):
        return figure
    if abs(figure - round(figure)) <= SLACK:
        return round(figure)
    return next(each for places in range(2, 12) if not (each := round(figure, places)).is_integer())


class ChecksPage:
    def __init__(self, forms: Forms, verdicts: Verdicts, setting: Callable[[], Data]) -> None:
        """`setting` gives that of the worked duel."""
        self._session, self._verdicts, self._setting = forms.session, verdicts, setting
        self._tally = HTML().add_class("bf-grow")
        pin = button(
            "Pin the duel",
            partial(self._session.do, self._pin),
            icon="plus",
            tooltip="Add a check that expects what the worked duel gives now",
        )
        self._items = Pool("bf-checks", lambda at: _Item(forms, partial(self._remove, at)))
        note = HTML("Worked examples that your rules should keep giving.").add_class("bf-heading")
        self.widget = box("bf-page", note, box("bf-line-up", self._tally, pin), self._items.widget)

    def refresh(self) -> None:
        written, (said, rows) = self._verdicts.checks, self._verdicts.found()
        self._tally.value = str(_macros["tally"](written, said))
        for at, item in enumerate(self._items.take(len(written))):
            item.name.show((*self._verdicts.path, at))
            item.result.value = str(_macros["result"](written[at], rows.get(at, [])))

    def _pin(self) -> str:
        check = Check.model_validate(pinned(self._session.document, self._setting()))
        if check in self._verdicts.checks:
            return "This duel is pinned already."
        self._enter([*self._verdicts.checks, check])
        return "Pinned as the last check. If an edit changes its figures, the live panel says so."

    def _remove(self, position: int) -> str:
        self._enter([each for at, each in enumerate(self._verdicts.checks) if at != position])
        return "Removed the check."

    def _enter(self, rows: list[Check]) -> None:
        session = self._session
        session.edit(lambda document: session.edits.set(document, self._verdicts.path, rows))


class _Item:
    def __init__(self, forms: Forms, remove: Callable[[], str]) -> None:
        self.name = forms.form(Check, lambda field: field.name == "name")
        self.result = HTML()
        removal = button("Remove", partial(forms.session.do, remove))
        self.widget = box("bf-check", box("bf-check-name", self.name.widget, removal), self.result)
