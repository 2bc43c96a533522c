"""The `format` key that every file starts with."""

from collections.abc import Collection

from battleforge.core.errors import FileFormatError, NewerFormatError
from battleforge.core.model.file_model import Data
from battleforge.core.text.words import shown, suggestion


def pop_format(data: Data, formats: Collection[str], source: str) -> str:
    written = data.pop("format")
    if isinstance(written, str) and written in formats:
        return written
    name, _, version = str(written).partition("/")
    for known in formats:
        if known.startswith(f"{name}/") and version.isdecimal() and version.strip("0"):
            raise NewerFormatError(
                f"{source}: format {shown(written)} is newer than this release, which reads "
                f"{known!r}. Upgrade BattleForge to open it."
            )
    advice = suggestion(written, formats)
    raise FileFormatError(f"{source}: format {shown(written)} is not known. {advice}")
