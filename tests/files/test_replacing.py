"""No save destroys work: it is refused, or what it replaces is kept."""

import codecs
import os
import tempfile
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pandas as pd
import pytest

import battleforge as bf
from battleforge.files import history
from battleforge.files.exports import write_tables
from tests.support import edit

TABLE = pd.DataFrame({"a": [1]})

pytestmark = pytest.mark.usefixtures("folder")


def kept(name):
    return [version.path.read_bytes() for version in history.versions(Path(name))]


def refused(value, name, message, save=bf.save):
    before = Path(name).read_bytes()
    with pytest.raises(bf.BattleForgeError, match=message):
        save(value, Path(name))
    assert Path(name).read_bytes() == before


def edit_cell(name, sheet, cell, value):
    book = openpyxl.load_workbook(name)
    book[sheet][cell] = value
    book.save(name)


def test_every_kind_of_save_keeps_what_it_replaces(ford, clearing, standard):
    for name, old, new in (
        ("x.toml", ford, clearing),
        ("x.json", ford.start(), ford.start(seed=1)),
        ("x.xlsx", standard, bf.load("skirmish")),
        ("t.xlsx", TABLE, TABLE + 1),
        ("x.csv", TABLE, TABLE + 1),
        ("x.md", "old", "new"),
    ):
        before = bf.save(old, name).read_bytes()
        assert kept(name) == []
        bf.save(new, name)
        bf.save(new, name)
        assert kept(name) == [before]


def test_the_history_is_short_and_holds_no_version_twice(monkeypatch):
    monkeypatch.setattr(history, "MOST_VERSIONS", 3)
    for text in "abcbcbcd":
        bf.save(text, "x.md")
    assert kept("x.md") == [b"c", b"b", b"a"]
    bf.save("e", "x.md")
    assert kept("x.md") == [b"d", b"c", b"b"]
    monkeypatch.setattr(history, "MOST_BYTES", 0)
    bf.save("f", "x.md")
    assert kept("x.md") == [b"e"]


def test_nothing_is_replaced_unless_it_can_be_kept(clearing):
    Path(history.FOLDER).touch()
    refused(clearing, "ford.toml", r"must go into \.battleforge-history first")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("value = 5", "value = 5x", "line"), ("value = 5", "valeu = 9", "Did you mean 'value'")],
)
def test_a_catalog_with_a_typo_is_not_replaced(standard, old, new, cause):
    edit(Path("standard.toml"), old, new)
    refused(standard, "standard.toml", f"(?s)does not load.*{cause}")


@pytest.mark.parametrize("content", [b'{"format": ', b"[1]", b"{}", b"\xff\x00"])
def test_json_that_cannot_be_read_is_not_replaced(ford, content):
    Path("x.json").write_bytes(content)
    refused(ford.start(), "x.json", "does not load")


def test_a_file_of_comments_is_work_and_a_blank_one_is_not(ford):
    Path("ideas.toml").write_text("# give the scout a horse\n")
    refused(ford, "ideas.toml", "not a BattleForge file")
    Path("blank.toml").write_text("\n")
    assert bf.load(bf.save(ford, "blank.toml")) == ford


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("= 1")])
def test_a_fault_in_its_catalog_does_not_stop_a_scenarios_save(clearing, damage):
    damage(Path("standard.toml"))
    assert bf.load(bf.save(clearing, "ford.toml")) == clearing


def test_a_read_only_file_is_not_replaced(standard):
    for value, name in ((standard, "x.toml"), (standard, "x.xlsx"), (TABLE, "x.csv")):
        bf.save(value, name).chmod(0o444)
        refused(value, name, "read-only")


def test_an_edited_workbook_is_replaced_only_by_a_catalog_that_has_its_edits(standard):
    bf.save(standard, "mine.xlsx")
    edit_cell("mine.xlsx", "archetypes", "B2", 9)
    edited = Path("mine.xlsx").read_bytes()
    refused(standard, Path("mine.xlsx").absolute(), r"has been edited.*bf\.load\('/.*/mine.xlsx'\)")
    further = bf.load("mine.xlsx").tweak({"abilities.heal.value": 1})
    assert bf.load(bf.save(further, "mine.xlsx")) == further
    assert kept("mine.xlsx") == [edited]
    edit_cell("mine.xlsx", "archetypes", "B2", "lots")
    refused(further, "mine.xlsx", "has been edited")


def test_a_workbook_that_was_only_packed_again_counts_as_edited(standard):
    """LibreOffice can keep the date inside it."""
    with ZipFile(bf.save(standard, "ours.xlsx")) as ours, ZipFile("theirs.xlsx", "w") as theirs:
        for name in ours.namelist():
            theirs.writestr(name, ours.read(name))
    refused(bf.load("adepts"), "theirs.xlsx", "has been edited")


def test_a_sheet_that_holds_only_a_text_box_is_not_lost(standard):
    book = openpyxl.load_workbook(bf.save(standard, "mine.xlsx"))
    book.create_sheet("Ideas")
    book.save("mine.xlsx")
    with ZipFile("mine.xlsx", "a") as archive:
        archive.writestr("xl/drawings/drawing1.xml", '<xdr:wsDr><xdr:sp macro="">Horses</xdr:sp>')
    refused(standard, "mine.xlsx", "would lose its text boxes")


@pytest.mark.parametrize("save", [bf.save, lambda table, path: write_tables({"t": table}, path)])
def test_tables_replace_only_an_export_that_nobody_has_worked_in(standard, save):
    bf.save(standard, "catalog.xlsx")
    refused(TABLE, "catalog.xlsx", "it holds a catalog", save)
    TABLE.to_excel("own.xlsx")
    refused(TABLE, "own.xlsx", "another program", save)
    Path("damaged.xlsx").write_bytes(Path("own.xlsx").read_bytes()[:500])
    refused(TABLE, "damaged.xlsx", "another program", save)
    for table in (TABLE, TABLE + 1):
        assert pd.read_excel(save(table, Path("export.xlsx"))).equals(table)
    edit_cell("export.xlsx", openpyxl.load_workbook("export.xlsx").active.title, "C1", "mine")
    refused(TABLE, "export.xlsx", "another program", save)


def test_an_export_into_a_folder_spares_a_designers_own_table():
    tables = {"matches": TABLE, "units": TABLE}
    for _ in range(2):
        write_tables(tables, Path("out"))
    TABLE.to_csv("out/units.csv", encoding="utf-8-sig")
    Path("out/matches.csv").unlink()
    refused(tables, "out/units.csv", "your own units.csv", lambda t, at: write_tables(t, at.parent))
    assert not Path("out/matches.csv").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_one_tweak_changes_one_line_however_the_file_is_stored(encoding, ending):
    text = Path("ford.toml").read_text().replace("\n", ending)
    Path("ford.toml").write_bytes(text.encode(encoding))
    tweaked = bf.load("ford.toml").tweak({"max_rounds": 30})
    for name in ("ford.toml", "copy.toml"):
        assert bf.save(tweaked, name).read_bytes() == text.replace("= 50", "= 30").encode(encoding)


def test_a_design_from_a_workbook_is_plain_text(standard):
    content = bf.save(bf.load(bf.save(standard, "x.xlsx")), "x.toml").read_bytes()
    assert b"\r" not in content
    assert not content.startswith(codecs.BOM_UTF8)


@pytest.mark.parametrize("failing", [(os, "fsync"), (tempfile, "_mkstemp_inner")])
def test_a_full_disk_gives_a_plain_error_for_a_workbook(standard, monkeypatch, failing):
    def fail(*_):
        raise OSError(28, "No space left on device")

    saved = [(standard, bf.save(standard, "x.xlsx")), (TABLE, bf.save(TABLE, "t.xlsx"))]
    monkeypatch.setattr(*failing, fail)
    for value, path in saved:
        refused(value, path, "No space left on device. Nothing was changed")
