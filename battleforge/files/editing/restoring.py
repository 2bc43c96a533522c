"""Bringing back an earlier version of a file."""

from contextlib import suppress
from pathlib import Path

from battleforge.core.errors import BattleForgeError, FileFormatError, UsageError
from battleforge.core.model.documents import Document
from battleforge.core.text.words import listed, problems_text
from battleforge.files import history, workspace
from battleforge.files.disk import as_path, is_workbook, is_writable
from battleforge.files.editing.dependents import write_with_dependents
from battleforge.files.editing.save_target import short_path, text_on_disk
from battleforge.files.loading import load_file


def named_file(name: str) -> Path:
    """A path, even of a file that has been deleted, or a name as `load` takes it."""
    return (workspace.is_name(name) and workspace.find_named(name)) or as_path(name)


def earlier_versions(path: Path) -> list[history.Version]:
    if not (versions := history.versions(path)):
        raise UsageError(
            f"{short_path(path)} has no earlier versions. One is kept whenever a save replaces it."
        )
    return versions


def restore(path: Path, number: int) -> list[str]:
    """Byte for byte. Returns sentences on what was done."""
    versions = {each.number: each for each in earlier_versions(path)}
    if number not in versions:
        raise UsageError(
            f"{short_path(path)} has no version {number}. Choose {listed(versions, 'or')}."
        )
    try:
        content = versions[number].path.read_bytes()
    except OSError as error:
        raise FileFormatError(f"{error.filename} cannot be read: {error.strerror}.") from None
    said = f"Restored {short_path(path)} as it was on {versions[number].saved:%d %b, %H:%M:%S}."
    followed = write_with_dependents(path, content, restored=_going_back(path, number))
    with suppress(BattleForgeError):
        if not is_workbook(path) and (problems := problems_of(load_file(path))):
            return [said, f"It has {problems}", *followed]
    return [said, *followed]


def problems_of(held: object) -> str:
    """What is wrong with an earlier version today, as when its catalog has changed since."""
    with suppress(BattleForgeError):  # a list may lack its catalog
        if isinstance(held, Document) and (found := held.validate()):
            return problems_text([each.message for each in found])
    return ""


def _going_back(path: Path, number: int) -> dict[Path, history.Rewrite]:
    """The files that were updated to match since that version, and not edited afterwards."""
    present, earlier = dict[Path, str | None](), dict[Path, str]()
    for other, rewrite in history.rewrites_since(path, number):
        if earlier.get(other, present.setdefault(other, text_on_disk(other))) == rewrite.after:
            earlier[other] = rewrite.before
    return {
        other: history.Rewrite(now, text)
        for other, text in earlier.items()
        if (now := present[other]) and now != text and is_writable(other)
    }


def restore_command(path: Path) -> str:
    """For the newest earlier version."""
    name = short_path(path)
    quoted = f'"{name}"' if " " in name else name  # double quotes suit every shell
    return f"battleforge history {quoted} --restore {earlier_versions(path)[0].number}"
