"""Where named files live: a designer's workspace first, and then the package."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from battleforge.core.errors import SaveError
from battleforge.files.disk import is_file, read_text, write_text

MARKER = ".battleforge-workspace"
SUFFIXES = (".toml", ".json")
FIRST_NOTEBOOK = Path("notebooks/1-start.ipynb")
EARLIER_NOTEBOOKS = "notebooks/[01][0-9]-*.ipynb"  # as the first release numbered them
TUTORIAL = "new-tutorial"

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the files inside the package; a checkout has them beside it.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


def is_name(reference: str) -> bool:
    return not any(character in reference for character in "./\\")


def is_bundled(path: Path) -> bool:
    return path.parent == BUNDLED / "data"


def find_named(
    name: str, near: Path | None = None, suffixes: Sequence[str] = SUFFIXES
) -> Path | None:
    """Every .toml comes before any .json, so that a match saved as ford.json cannot hide ford."""
    paths = (folder / f"{name}{suffix}" for suffix in suffixes for folder in data_folders(near))
    return next(filter(is_file, paths), None)


def known_names(near: Path | None = None) -> list[str]:
    return sorted({path.stem for folder in data_folders(near) for path in _named_files(folder)})


def _named_files(folder: Path) -> list[Path]:
    return [path for suffix in SUFFIXES for path in sorted(folder.glob(f"*{suffix}"))]


def marked_workspace(path: Path) -> Path | None:
    """The nearest folder at or above `path` that `prepare_workspace` has set up."""
    return next((folder for folder in (path, *path.parents) if is_file(folder / MARKER)), None)


def workspace_folder(near: Path | None = None) -> Path:
    here = Path.cwd()
    return (near and marked_workspace(near)) or marked_workspace(here) or here


def data_folders(near: Path | None) -> list[Path]:
    return [workspace_folder(near) / "data", BUNDLED / "data"]


class Prepared(NamedTuple):
    first_notebook: Path
    copied: list[Path]
    kept: list[Path]  # the designer's own versions of bundled files


def bundled_notebooks() -> list[Path]:
    folder = BUNDLED / "notebooks"
    return [*sorted(folder.glob("*.ipynb")), *sorted(folder.glob("reference/*.ipynb"))]


def prepare_workspace(folder: Path) -> Prepared:
    """Copy in the bundled notebooks and data that a workspace lacks. Nothing is overwritten."""
    data = _named_files(BUNDLED / "data")
    prepared = Prepared(FIRST_NOTEBOOK, [], [])
    try:
        # Today's notebooks would be shuffled in among the earlier ones, and their words would not
        # fit the earlier data. So they get a workspace of their own inside this one.
        if any(folder.glob(EARLIER_NOTEBOOKS)) and not (folder / FIRST_NOTEBOOK).exists():
            _fill(folder, Path(), data, prepared)
            prepared = prepared._replace(first_notebook=TUTORIAL / FIRST_NOTEBOOK)
        _fill(folder, prepared.first_notebook.parents[1], [*bundled_notebooks(), *data], prepared)
    except OSError as error:
        raise SaveError(
            f"Cannot make a workspace in {folder}: {error.strerror or error}. Name another folder."
        ) from None
    return prepared


def _fill(folder: Path, inner: Path, sources: list[Path], prepared: Prepared) -> None:
    for source in sources:
        relative = inner / source.relative_to(BUNDLED)
        target = folder / relative
        target.parent.mkdir(parents=True, exist_ok=True)
        if not target.exists() and not target.is_symlink():
            write_text(target, read_text(source))
            prepared.copied.append(relative)
        elif not target.is_file() or target.read_bytes() != source.read_bytes():
            prepared.kept.append(relative)
    marker = folder / inner / MARKER
    if not marker.exists():
        write_text(marker, "BattleForge looks up names in the data folder here.\n")
