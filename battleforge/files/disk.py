"""Reading and writing text on disk, with errors that name the file."""

import codecs
import json
import os
import re
import secrets
import shutil
import tomllib
from contextlib import suppress
from pathlib import Path

from battleforge.core.errors import FileFormatError, SaveError, UsageError
from battleforge.core.models import Data, shown

MAX_FILE_BYTES = 8 * 2**20

_USUAL_SLIPS = (
    ("[\\u2018-\\u201f]", 'Use straight quotes, as in "text".'),
    ("\\xa0", "Replace its non-breaking space with a plain one."),
    (r"[=:]\s*(True|False|TRUE|FALSE)", "Write true and false in small letters."),
    (r"[=:]\s*\(", "Write a list in square brackets, as in [1, 0]."),
    ("", "Look for a missing quote, comma or bracket, or a key given twice."),
)


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or not str(path).strip() or "\0" in str(path):
        raise UsageError(f"Expected the name of a file, but found {shown(path)}.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's own raises on an unknown user


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - Path's own raises on a name that is too long


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise FileFormatError(f"{path} cannot be read: {error.strerror}.") from None
    if len(content) > MAX_FILE_BYTES:
        raise FileFormatError(f"{path} is over the limit of {MAX_FILE_BYTES // 2**20} MB.")
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = content.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = content[: error.start].count(b"\n") + 1
        raise FileFormatError(
            f"{path}: line {line} is not UTF-8 text. Save the file again with the UTF-8 encoding."
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse(text: str, path: Path) -> Data:
    """The top table of a TOML or JSON file."""
    is_json = path.suffix.lower() == ".json"
    language = "JSON" if is_json else "TOML"
    try:
        data = (
            json.loads(text, object_pairs_hook=_without_repeats) if is_json else tomllib.loads(text)
        )
    except RecursionError:
        raise FileFormatError(f"{path} is nested too deeply to be a BattleForge file.") from None
    except ValueError as error:
        advice = _syntax_advice(text, str(error))
        raise FileFormatError(f"{path} is not valid {language}: {error}. {advice}") from None
    if not isinstance(data, dict):
        raise FileFormatError(f"{path}: expected a table of keys, but found {shown(data)}.")
    return data


def _syntax_advice(text: str, complaint: str) -> str:
    found = re.search(r"line (\d+),? column", complaint)
    line = text.split("\n")[int(found[1]) - 1] if found else ""
    advice = next(advice for pattern, advice in _USUAL_SLIPS if re.search(pattern, line))
    return f"The line is {shown(line)}. {advice}" if line.strip() else advice


def _without_repeats(pairs: list[tuple[str, object]]) -> Data:
    table: Data = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {key!r} is given twice")
        table[key] = value
    return table


def require_folder(path: Path) -> None:
    if not os.path.isdir(Path(os.path.realpath(path)).parent):  # noqa: PTH112 - as in `is_file`
        raise SaveError(f"Cannot save {path}: there is no folder {path.parent}. Create it first.")


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that it holds either all of the old or all of the new."""
    require_folder(path)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".battleforge-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise SaveError(
            f"Cannot save {path}: {error.strerror or error}. "
            "Nothing was changed; try another name or folder."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()
