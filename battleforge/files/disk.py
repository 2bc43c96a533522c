"""Reading and writing files, with errors that name the file."""

import codecs
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from battleforge.core.errors import FileFormatError, SaveError, UsageError
from battleforge.core.models import Data, shown
from battleforge.core.syntax import top_table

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
    content = read_bytes(path)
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
    return top_table(text, str(path), is_json(path))


def entities_refused(path: Path) -> FileFormatError:
    return FileFormatError(
        f"{path} defines XML entities, which are never expanded. Save it again from its editor."
    )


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
