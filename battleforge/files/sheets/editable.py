"""A sheet that is made to be edited: menus, help, and text cells that stay text."""

from collections.abc import Sequence
from typing import Any

from battleforge.core.text.cells import letters
from battleforge.files.sheets.xlsx_writing import add_sheet
from battleforge.sheets.columns import Column
from battleforge.sheets.writing import SheetRows

FLAGS = {True: "yes", False: "no"}  # LibreOffice may show TRUE as 1
_ROWS_PREPARED = 200  # below the last, with menus for new entries
_HEADING_COLOUR = "E3E7EC"
_TEXT = "@"  # the format in which nothing that is typed turns into a date or a calculation
_LINE_HEIGHT, _TALLEST_ROW = 14, 409  # points
_FORMULA_WIDTHS = (60, 140)  # least and most


def add_editable_sheet(book: Any, name: str, content: SheetRows) -> None:
    from openpyxl.styles import Alignment, PatternFill

    rows = ([FLAGS[c] if isinstance(c, bool) else c for c in row] for row in content.rows)
    sheet = add_sheet(book, name, [content.headings, *rows])
    for position, column in enumerate(content.columns):
        letter = letters(position)
        heading, *cells = sheet[letter]
        heading.fill = PatternFill("solid", fgColor=_HEADING_COLOUR)
        for cell in (heading, *cells):
            cell.alignment = Alignment(
                horizontal="center" if column.kind in (int, bool) else "left"
            )
        if column.kind is str:
            for each in (sheet.column_dimensions[letter], *cells):
                each.number_format = _TEXT
        _add_help(sheet, column, f"{letter}1")
        _add_menu(sheet, column, f"{letter}2:{letter}{len(cells) + _ROWS_PREPARED}")
        if column.is_formula:
            _show_as_code(sheet, cells, sheet.column_dimensions[letter])
    keys = dict(enumerate(content.keys, 2))
    for row, key in keys.items():
        _add_help(sheet, key, f"A{row}")
        _add_menu(sheet, key, f"B{row}")
    if formulas := [sheet[f"B{row}"] for row, key in keys.items() if key.is_formula]:
        _show_as_code(sheet, formulas, sheet.column_dimensions["B"], styles_all=False)
    sheet.freeze_panes = "B2"


def _add_menu(sheet: Any, column: Column, span: str) -> None:
    from openpyxl.worksheet.datavalidation import DataValidation

    if words := FLAGS.values() if column.kind is bool else column.choices:
        choices = f'"{",".join(words)}"'
        sheet.add_data_validation(
            DataValidation(type="list", formula1=choices, allow_blank=True, sqref=span)
        )


def _add_help(sheet: Any, column: Column, cell: str) -> None:
    from openpyxl.worksheet.datavalidation import DataValidation

    if column.help:
        tip = DataValidation(prompt=column.help, showInputMessage=True, sqref=cell)
        sheet.add_data_validation(tip)


def _show_as_code(sheet: Any, cells: Sequence[Any], whole: Any, styles_all: bool = True) -> None:
    """Each line of a script on a line of its own, with its indent to be seen."""
    from openpyxl.styles import Alignment, Font

    lines = {cell.row: str(cell.value or "").split("\n") for cell in cells}
    longest = max((len(line) for each in lines.values() for line in each), default=0)
    least, most = _FORMULA_WIDTHS
    whole.width = min(most, max(least, 1.1 * longest + 2))
    for each in (*[whole] * styles_all, *cells):
        each.number_format, each.font = _TEXT, Font("Consolas", 10, family=3)
        each.alignment = Alignment(horizontal="left", vertical="top", wrap_text=True)
    for row in (row for row, each in lines.items() if each[1:]):
        height = _LINE_HEIGHT * sum(1 + len(line) // most for line in lines[row])
        sheet.row_dimensions[row].height = min(height, _TALLEST_ROW)
        for cell in sheet[row]:
            cell.alignment = Alignment(cell.alignment.horizontal, "top", wrap_text=True)
