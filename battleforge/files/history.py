"""The earlier versions of a file, which every save keeps in a hidden folder beside it."""

import filecmp
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

FOLDER = ".battleforge-history"
MOST_VERSIONS = 20
MOST_BYTES = 100 * 2**20  # for one file; its newest version is kept whatever its size
_REWRITES = "along-with-"


class Version(NamedTuple):
    number: int  # they count up, so a number always means the same version
    saved: datetime
    size: int
    path: Path


class Rewrite(NamedTuple):
    """The texts of another file, which changed along with this one."""

    before: str
    after: str


def versions(file: Path) -> list[Version]:
    """Newest first."""
    found = []
    for path in _folder_of(file).glob("[0-9]*"):
        with suppress(OSError, ValueError):
            facts = path.stat()
            saved = datetime.fromtimestamp(facts.st_mtime)
            found.append(Version(int(path.stem), saved, facts.st_size, path))
    return sorted(found, reverse=True)


def keep(file: Path) -> None:
    """Copy in what the file holds now. Raises `OSError` if that fails."""
    folder, earlier = _folder_of(file), versions(file)
    make_private_folder(folder.parent)
    folder.mkdir(exist_ok=True)
    unfinished = folder / f".{os.getpid()}.tmp"
    try:
        shutil.copy2(file, unfinished)
        number = earlier[0].number + 1 if earlier else 1
        kept = unfinished.replace(folder / f"{number}{file.suffix}")
    finally:
        unfinished.unlink(missing_ok=True)
    # A cell that is run again and again must not push out the versions that differ.
    for version in earlier:
        if filecmp.cmp(version.path, kept, shallow=False):
            version.path.unlink(missing_ok=True)
    _drop_oldest(versions(file))


def keep_rewrites(file: Path, others: Mapping[Path, Rewrite]) -> None:
    """Note what changed along with the save that has just replaced `file`."""
    folder, kept = _folder_of(file), versions(file)
    with suppress(OSError, ValueError):  # each of the others has a history of its own, too
        by_name = {os.path.relpath(path, folder): texts for path, texts in others.items()}
        (folder / f"{_REWRITES}{kept[0].number}").write_text(json.dumps(by_name))
        for number, note in _rewrite_notes(file):
            if number < kept[-1].number:
                note.unlink()


def rewrites_since(file: Path, number: int) -> Iterator[tuple[Path, Rewrite]]:
    """What changed along with `file` since it was that version, newest first."""
    for replaced, note in _rewrite_notes(file):
        with suppress(OSError, ValueError, TypeError, AttributeError):
            for name, texts in json.loads(note.read_text()).items() if replaced >= number else ():
                yield (note.parent / name).resolve(), Rewrite(*texts)


def _rewrite_notes(file: Path) -> list[tuple[int, Path]]:
    paths = _folder_of(file).glob(f"{_REWRITES}*")
    notes = {path.name.removeprefix(_REWRITES): path for path in paths}
    return sorted(((int(n), path) for n, path in notes.items() if n.isdecimal()), reverse=True)


def make_private_folder(folder: Path) -> None:
    """One that git leaves alone."""
    if not folder.is_dir():
        folder.mkdir(exist_ok=True)
        (folder / ".gitignore").write_text("*\n")


def _drop_oldest(kept: list[Version]) -> None:
    totals = accumulate(version.size for version in kept)
    for position, (version, total) in enumerate(zip(kept, totals, strict=True)):
        if position >= MOST_VERSIONS or (position and total > MOST_BYTES):
            version.path.unlink(missing_ok=True)


def _folder_of(file: Path) -> Path:
    real = Path(os.path.realpath(file))
    return real.parent / FOLDER / real.name
