"""Whether a workbook may be replaced. A save writes values alone, and a workbook may hold more."""

import re
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from battleforge.core.errors import FileFormatError, UsageError
from battleforge.core.model.documents import Document
from battleforge.core.text.cells import filled_columns, keyword
from battleforge.core.text.words import listed, with_article
from battleforge.files.disk import is_file, read_bytes
from battleforge.files.sheets.books import ABOUT
from battleforge.files.sheets.catalogs import held_by, our_columns, our_sheets, workbook_catalog
from battleforge.files.sheets.xlsx_reading import Workbook, read_workbook
from battleforge.files.sheets.xlsx_writing import NO_DATE
from battleforge.sheets.grids import has_more_than_grids
from battleforge.sheets.records import ByHeading

_ADVICE = "Choose another name, or delete that file first."
_SHAPE = re.compile(rb"<(\w+:)?(sp|cxnSp)[ >]")
_UNDATED = re.compile(rb"modified[^>]*>" + NO_DATE.isoformat().encode())


def require_replaceable_by_catalog(target: Path, catalog: Document) -> None:
    if _is_empty(target):
        return
    book = _readable(target)
    if held_by(book) is not type(catalog):
        raise UsageError(f"Cannot save {target}: it is not a BattleForge {catalog.NOUN}. {_ADVICE}")
    lost = [*book.extras, *["text boxes or shapes"] * _has_shapes(target)]
    lost += _own_work(book)
    if lost:
        raise UsageError(f"Cannot save {target}: that would lose its {listed(lost)}. {_ADVICE}")
    if not _is_as_written(target) and not _was_read(catalog, book, target):
        raise UsageError(
            f"Cannot save {target}: it has been edited, and this {catalog.NOUN} lacks those edits. "
            f"To go on from them, start with bf.load({target.as_posix()!r}). {_ADVICE}"
        )


def require_replaceable_by_tables(target: Path) -> None:
    """Only an earlier export that nobody has worked in."""
    if _is_empty(target):
        return
    if _may_hold_catalog(target) and (held := held_by(_readable(target))):
        kind = with_article(held.NOUN)
        raise UsageError(f"Cannot save tables as {target}: it holds {kind}. {_ADVICE}")
    if not _is_as_written(target):
        raise UsageError(
            f"Cannot save tables as {target}: it was made or edited in another program, and "
            f"that work would be lost. {_ADVICE}"
        )


def _is_empty(target: Path) -> bool:
    return not is_file(target) or not target.stat().st_size


def _readable(target: Path) -> Workbook:
    try:
        return read_workbook(target)
    except FileFormatError:
        return Workbook([], [])


def _start_of(target: Path, part: str) -> bytes:
    """An export may be far larger than any workbook that is read whole."""
    with suppress(Exception), ZipFile(target) as archive, archive.open(part) as file:
        return file.read(2**16)  # zipfile reports damage with many kinds of error
    return b""


def _is_as_written(target: Path) -> bool:
    """BattleForge leaves a workbook undated. Excel dates it inside, and LibreOffice in its zip."""
    if not _UNDATED.search(_start_of(target, "docProps/core.xml")):
        return False
    with ZipFile(target) as archive:
        return all(part.date_time == ZipInfo().date_time for part in archive.infolist())


def _may_hold_catalog(target: Path) -> bool:
    return f'name="{ABOUT}"'.encode() in _start_of(target, "xl/workbook.xml")


def _was_read(catalog: Document, book: Workbook, target: Path) -> bool:
    """Whether the catalog is what the workbook holds, or was made from that."""
    with suppress(FileFormatError):
        return workbook_catalog(book, target) in (catalog, catalog._as_loaded())
    return False


def _has_shapes(target: Path) -> bool:
    with ZipFile(BytesIO(read_bytes(target))) as archive:
        drawings = [name for name in archive.namelist() if name.startswith("xl/drawings/")]
        return any(_SHAPE.search(archive.read(name)) for name in drawings)


def _own_work(book: Workbook) -> Iterator[str]:
    """Sheets, and anything that is not under one of our headings, such as a title."""
    ours, known = our_sheets(book), our_columns(book)
    for sheet in (sheet for sheet in book.sheets if sheet.rows):
        if (name := keyword(sheet.name)) in ours.by_name:
            columns = ByHeading(known[name])
            if not all(columns.get(sheet.rows[0].at(at)) for at in filled_columns(sheet.rows)):
                yield f"notes in {sheet.name}"
        elif sheet not in ours.with_grids:
            yield f"sheet {sheet.name!r}"
        elif has_more_than_grids(sheet):
            yield f"notes in {sheet.name}"
