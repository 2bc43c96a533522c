"""Reading and writing files, with errors that name the file."""

import codecs
import os
import re
import secrets
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from battleforge.core.errors import FileFormatError, SaveError, UsageError
from battleforge.core.model.file_model import Data
from battleforge.core.text.syntax import top_table
from battleforge.core.text.words import shown
from battleforge.files import history

MAX_FILE_BYTES = 8 * 2**20
MAX_JSON_BYTES = 32 * 2**20  # the largest army list holds 400,000 options
_OUR_SUFFIXES = (".toml", ".json", ".xlsx")


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike) or not str(path).strip() or "\0" in str(path):
        raise UsageError(f"Expected the name of a file, but found {shown(path)}.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path's own raises on an unknown user


def typed_path(name: str, suffix: str) -> Path:
    """The file that a name typed in a box means. `v1.2` gets the suffix, as `v1` does."""
    name = name.strip()
    if not name.replace("\\", "/").rpartition("/")[2].strip(". "):
        raise UsageError(f"Type a name for the file, such as mine{suffix}.")
    path = as_path(name)
    return path if path.suffix.lower() in _OUR_SUFFIXES else Path(f"{path}{suffix}")


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - Path's own raises on a name that is too long


def is_json(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def size_limit(path: Path) -> int:
    return MAX_JSON_BYTES if is_json(path) else MAX_FILE_BYTES


def require_loadable(content: bytes, target: Path) -> bytes:
    if len(content) > (limit := size_limit(target)):
        raise UsageError(
            f"Cannot save {target}: it would be over the limit of {limit // 2**20} MB, and so "
            "could not be loaded again. Make it smaller."
        )
    return content


def read_bytes(path: Path) -> bytes:
    limit = size_limit(path)
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise FileFormatError(f"{path} cannot be read: {error.strerror}.") from None
    if len(content) > limit:
        raise FileFormatError(f"{path} is over the limit of {limit // 2**20} MB. Make it smaller.")
    return content


def read_text(path: Path) -> str:
    return decoded(read_bytes(path), path)


def decoded(content: bytes, path: Path) -> str:
    try:
        text = content.decode(_encoding(content))
    except UnicodeDecodeError as error:
        line = content[: error.start].count(b"\n") + 1
        raise FileFormatError(
            f"{path}: line {line} is not UTF-8 text. Save the file again with the UTF-8 encoding."
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"


def encoded_like(text: str, *models: Path | None) -> bytes:
    """With the encoding and line endings of the first file that exists, so that a diff is small."""
    earlier = b""
    with suppress(FileFormatError):
        earlier = next((read_bytes(path) for path in models if path and is_file(path)), b"")
    encoding = _encoding(earlier)
    lines = earlier.decode(encoding, errors="replace")
    is_windows = 2 * lines.count("\r\n") > lines.count("\n")
    return (re.sub(r"\r?\n", "\r\n", text) if is_windows else text).encode(encoding)


def parse(text: str, path: Path) -> Data:
    """The top table of a TOML or JSON file."""
    return top_table(text, str(path), is_json(path))


def entities_refused(path: Path) -> FileFormatError:
    return FileFormatError(
        f"{path} defines XML entities, which are never expanded. Save it again from its editor."
    )


def is_writable(file: Path) -> bool:
    return os.access(file, os.W_OK) and bool(file.stat().st_mode & stat.S_IWUSR)


def require_writable(path: Path) -> None:
    if not os.path.isdir(Path(os.path.realpath(path)).parent):  # noqa: PTH112 - as in `is_file`
        raise SaveError(f"Cannot save {path}: there is no folder {path.parent}. Create it first.")
    # The system would allow it, since a save puts a new file in the old one's place.
    if is_file(path) and not is_writable(path):
        raise SaveError(
            f"Cannot save {path}: it is read-only. Choose another name, or make it writable "
            "first, as by checking it out."
        )


def write_text(path: Path, text: str) -> None:
    write_bytes(path, encoded_like(text, path))


def write_bytes(path: Path, content: bytes, *, keeps_history: bool = True) -> None:
    """Every write goes through here. The file holds either all of the old or all of the new.

    What it replaces goes into the file's history first.
    """
    require_writable(path)
    target = Path(os.path.realpath(path))
    unfinished = target.with_name(f".battleforge-{secrets.token_hex(6)}.tmp")
    try:
        with unfinished.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if is_file(target):
            shutil.copymode(target, unfinished)
            if keeps_history and target.read_bytes() not in (content, b""):
                _keep_in_history(path, target)
        unfinished.replace(target)
    except SaveError:
        raise
    except OSError as error:
        raise not_saved(path, error, "try another name or folder") from None
    finally:
        with suppress(OSError):
            unfinished.unlink()


def _keep_in_history(path: Path, target: Path) -> None:
    try:
        history.keep(target)
    except OSError as error:
        folder = path.with_name(history.FOLDER)
        advice = f"its earlier version must go into {folder} first, so see to that folder"
        raise not_saved(path, error, advice) from None


def not_saved(what: object, error: OSError, advice: str) -> SaveError:
    return SaveError(
        f"Cannot save {what}: {error.strerror or error}. Nothing was changed; {advice}."
    )
