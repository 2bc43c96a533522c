"""The buttons that send an encounter to a spreadsheet, and bring it back."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.in_play import CardDesign, encounter_of
from battleforge.core.errors import UsageError
from battleforge.core.text.words import counted
from battleforge.files import disk, workspace
from battleforge.files.editing.save_target import free_path, short_path, suggested_path
from battleforge.files.importing.cards import with_cards_of
from battleforge.files.loading import load
from battleforge.files.saving import save
from battleforge.files.sheets.catalogs import held_by
from battleforge.files.sheets.xlsx_reading import read_workbook
from battleforge.widgets.edit_session import EditSession, Question
from battleforge.widgets.parts import box, button

_SUFFIXES = (".xlsx", ".csv", ".tsv", ".txt")


class SheetButtons:
    def __init__(self, session: EditSession[Any]) -> None:
        self._session = session
        self._last: Path | None = None
        export = button("To a spreadsheet", lambda: session.do(self._ask_to_export))
        bring = button("From a spreadsheet", lambda: session.do(self._ask_to_import))
        self.widget = box("bf-line-up", export, bring).add_class("bf-sheet-buttons")

    @property
    def _usual(self) -> Path:
        document = self._session.document
        name = suggested_path(encounter_of(document)).stem
        return suggested_path(document).with_name(f"{name}.xlsx")

    def _ask_to_export(self) -> None:
        text = "An .xlsx file holds the whole encounter, and a .csv its cards. Save in {} as"
        self._ask(text, free_path(self._usual), "Export", self._export)

    def _ask_to_import(self) -> None:
        self._ask("Read which file in {}?", self._last or self._usual, "Import", self._import)

    def _ask(self, text: str, offered: Path, label: str, act: Callable[[Path], str]) -> None:
        def answer() -> str:
            typed = (question.typed or "").strip()
            has_suffix = typed.lower().endswith(_SUFFIXES)
            name = disk.as_path(typed) if has_suffix else disk.typed_path(typed, ".xlsx")
            path = offered.parent / name
            said, self._last = act(path), path
            return said

        folder = short_path(offered.parent)
        text = text.format("this folder" if folder == "." else folder)
        question = Question(text, {label: answer, "Cancel": None}, offered.name)
        self._session.question = question

    def _export(self, path: Path) -> str:
        if path.suffix.lower() not in _SUFFIXES[:2] or workspace.is_bundled(path.resolve()):
            raise UsageError(f"Cannot export to {path}. Name an .xlsx or .csv file of your own.")
        save(encounter_of(self._session.document), path)
        return f"Saved {short_path(path)}. Edit it, and then press From a spreadsheet."

    def _import(self, path: Path) -> str:
        session = self._session
        design: CardDesign = session.document
        if disk.is_workbook(path) and held_by(read_workbook(path)) is Encounter:
            whole = load(path)._with_source(encounter_of(design)._source)
            changed = whole if isinstance(design, Encounter) else design.tweak({"encounter": whole})
            count = counted(len(session.edits.changes(design, changed)), "change")
            notes = [f"Read {path.name}, with {count}."]
        else:
            changed, notes = with_cards_of(design, path)
        session.edit(lambda _: changed)
        return " ".join(notes)
