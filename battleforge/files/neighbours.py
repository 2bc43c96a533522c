"""The lists and maps that go with an army catalog, among the files that a designer has at hand."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from battleforge.armies import ArmyCatalog, ArmyList
from battleforge.core.errors import BattleForgeError
from battleforge.core.model.documents import Document
from battleforge.core.model.file_model import Data
from battleforge.files import workspace
from battleforge.files.disk import is_file, parse, read_text
from battleforge.tactics.model.scenario import Scenario


def lists_for(catalog: ArmyCatalog, near: Path | None) -> dict[Path, str]:
    """Each with its name."""
    found = _files_of(ArmyList, near)
    return _named([(path, data) for path, data in found if data.get("catalog") == catalog.id])


def catalog_files(key: str, near: Path | None) -> list[Path]:
    """Every version of the army catalog with this id."""
    return [path for path, data in _files_of(ArmyCatalog, near) if data.get("id") == key]


def maps_for(catalog: ArmyCatalog, near: Path | None) -> dict[Path, str]:
    """With names. First come those made for its tactics catalog, then those that it can draw."""
    tactics = catalog.tactics_catalog
    symbols = {terrain.symbol for terrain in tactics.terrain.values()}

    def misfit(file: tuple[Path, Data]) -> tuple[bool, bool]:
        is_foreign = Path(str(file[1].get("catalog"))).stem != tactics.id
        return is_foreign, not symbols.issuperset("".join(str(file[1].get("map")).split()))

    return _named(sorted(_files_of(Scenario, near), key=misfit))


def _files_of(kind: type[Document], near: Path | None) -> Iterator[tuple[Path, Data]]:
    """A designer's own file hides a bundled one of the same name."""
    own, bundled = workspace.data_folders(near)
    beside = [near.parent] if near and not workspace.is_bundled(near) else []
    folders = [*beside, Path.cwd(), own]
    paths = [path for folder in folders for path in sorted(folder.glob(f"*{kind.SUFFIX}"))]
    names = {path.name for path in paths}
    paths += [path for path in sorted(bundled.glob(f"*{kind.SUFFIX}")) if path.name not in names]
    for path in dict.fromkeys(path.resolve() for path in paths if is_file(path)):
        with suppress(BattleForgeError):
            text = read_text(path)
            if kind.FORMAT in text and (data := parse(text, path)).get("format") == kind.FORMAT:
                yield path, data


def _named(files: list[tuple[Path, Data]]) -> dict[Path, str]:
    names = {path: str(data.get("name") or path.stem) for path, data in files}
    uses = Counter(names.values())
    return {path: name + f" ({path.name})" * (uses[name] > 1) for path, name in names.items()}
