"""A folder of finished matches: keeping one there, the setting that keeps all, and reading it."""

import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from battleforge.core.errors import BattleForgeError, UsageError
from battleforge.core.protocols import Match
from battleforge.core.text.words import composed, only_letters, suggestion
from battleforge.files import disk, workspace
from battleforge.files.loading import load_file
from battleforge.files.matches import match_text

USUAL_FOLDER = "playtests"
SETTING = ".battleforge-keep-playtests"  # while it exists, it names the folder
MOST_FILES = 5_000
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


def files_in(folder: Path) -> dict[str, Path]:
    """By their names from there, in the order of their numbers. Hidden ones are no playtests."""
    if not os.path.isdir(folder):  # noqa: PTH112 - Path's own raises on a name that is too long
        others = [each.name for each in folder.parent.glob("[!.]*/")]
        advice = suggestion(folder.name, others) if others else ""
        raise UsageError(
            f"There is no folder {folder.absolute()}. To fill one, tick Keep playtests in "
            f"bf.play, and finish some matches. {advice}".strip()
        )
    found: dict[str, Path] = {}
    for place, folders, files in os.walk(folder):
        folders[:] = [each for each in folders if not each.startswith(".")]
        paths = (Path(place, name) for name in files if not name.startswith("."))
        found |= {composed(path.relative_to(folder).as_posix()): path for path in paths}
        if len(found) > MOST_FILES:
            raise UsageError(
                f"{folder} holds over {MOST_FILES:,} files. Name a folder with only playtests."
            )
    return {name: found[name] for name in sorted(found, key=_in_number_order)}


def _in_number_order(name: str) -> tuple[str, str]:
    """`ford-2` comes before `ford-10`, and before `ford-2 copy`."""
    stem = name.rpartition(".")[0] or name
    return re.sub("[0-9]+", lambda number: number[0].zfill(20), stem), name


def match_in(path: Path) -> Match | str:
    """Or else why the file gives none."""
    if not (disk.is_json(path) and disk.is_file(path)):
        return "A saved match is a .json file."
    try:
        loaded = load_file(path, finds_army_catalog=False)
    except BattleForgeError as error:
        return str(error).replace(str(path), path.name)
    return loaded if isinstance(loaded, Match) else f"It holds a {loaded.FORMAT}."
