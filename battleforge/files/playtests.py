"""A folder of finished matches: keeping one there, and the setting that keeps them all."""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

from battleforge.core.errors import BattleForgeError, UsageError
from battleforge.core.protocols import Match
from battleforge.core.text.words import only_letters
from battleforge.files import disk, workspace
from battleforge.files.matches import match_text

USUAL_FOLDER = "playtests"
SETTING = ".battleforge-keep-playtests"  # while it exists, it names the folder
_SAME_PLAY = ("first", "seed", "actions", "design")


def remembered_folder() -> Path | None:
    """Where this workspace keeps its playtests, if it does."""
    if not disk.is_file(setting := workspace.workspace_folder() / SETTING):
        return None
    with suppress(BattleForgeError):
        return disk.as_path(disk.read_text(setting).strip())
    return Path(USUAL_FOLDER)


def remember_folder(folder: Path | None) -> None:
    setting = workspace.workspace_folder() / SETTING
    if folder is not None:
        disk.write_bytes(setting, f"{folder}\n".encode(), keeps_history=False)
        return
    try:
        setting.unlink(missing_ok=True)
    except OSError as error:
        raise disk.not_saved(setting, error, "delete that file to stop for good") from None


def checked_folder(name: str, given: object) -> Path:
    if not isinstance(given, str | os.PathLike) or not str(given).strip():
        raise UsageError(f'{name}: expected a folder, such as "{USUAL_FOLDER}", not {given!r}.')
    if disk.is_file(folder := disk.as_path(given)):
        raise UsageError(f'{name}: {folder} is a file. Name a folder, such as "{USUAL_FOLDER}".')
    return folder


def keep(match: Match, folder: Path) -> Path:
    """The file that holds it: a new one, unless the same play has been kept before."""
    text, stem = match_text(match), only_letters(match.design.id, "-", also="")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        wanted = _play_in(text, folder / f"{stem}.json")
        for path in sorted(folder.glob(f"{stem}-*.json")):
            with suppress(BattleForgeError):
                if _play_in(disk.read_text(path), path) == wanted:
                    return path
        path = _claimed_path(folder, stem)
    except OSError as error:
        advice = "use Save for this match, and name another folder with keep="
        raise disk.not_saved(f"the playtest in {folder}", error, advice) from None
    try:
        disk.write_bytes(path, disk.require_loadable(text.encode(), path))
    except BattleForgeError:
        path.unlink()
        raise
    return path


def _play_in(text: str, path: Path) -> list[object]:
    return [*map(disk.parse(text, path).get, _SAME_PLAY)]


def _claimed_path(folder: Path, stem: str) -> Path:
    """An empty file, so that two people who share the folder cannot take the same number."""
    for number in count(1):
        with suppress(FileExistsError):
            (path := folder / f"{stem}-{number}.json").touch(exist_ok=False)
            break
    return path
