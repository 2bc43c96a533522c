"""Writes data as TOML, on top of an earlier text so that its comments and order stay."""

import re
import tomllib
from collections.abc import Mapping, MutableMapping
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, InlineTable

from battleforge.core.models import Data

ORDERED_TABLE = "teams"  # the first team in the file begins
_STRING_OR_COMMENT = re.compile(
    r"""
    "{3} (?:\\.|[^\\])*? "{3,5} | '{3} .*? '{3,5}
    | " (?:\\.|[^"\\])* " | ' [^']* '
    | \# [^\n]*
    """,
    re.VERBOSE | re.DOTALL,
)


def toml_text(needed: Data, allowed: Data, earlier: str = "") -> str:
    """A text with all of `needed`. Of the rest of `allowed`, it keeps what `earlier` spelt out."""
    try:
        document = tomlkit.parse(earlier)
        _update_table(document, needed, allowed)
        text = tomlkit.dumps(document)
        read = tomllib.loads(text)
        in_order = list(read.get(ORDERED_TABLE, ())) == list(needed.get(ORDERED_TABLE, ()))
        if in_order and _says(read, needed, allowed):
            return text
    except (TOMLKitError, ValueError):
        pass
    # Some layouts cannot be edited in place. The data must be right, so start afresh, and
    # carry the comments over at the top.
    comments = [token for token in _STRING_OR_COMMENT.findall(earlier) if token.startswith("#")]
    document = tomlkit.document()
    _update_table(document, needed, needed)
    return "".join(f"{comment}\n" for comment in comments) + tomlkit.dumps(document)


def _says(read: Any, needed: Any, allowed: Any) -> bool:
    """Whether what was read back holds all that is needed, and only what is allowed."""
    if isinstance(read, dict) and isinstance(allowed, dict):
        return needed.keys() <= read.keys() <= allowed.keys() and all(
            _says(value, needed.get(key, _least(allowed[key])), allowed[key])
            for key, value in read.items()
        )
    if isinstance(read, list) and isinstance(allowed, list):
        return len(read) == len(allowed) and all(map(_says, read, needed, allowed))
    if isinstance(read, str) and isinstance(allowed, str) and allowed.endswith("\n"):
        return read.split() == allowed.split()  # a map may be indented
    return bool(read == allowed)


def _least(allowed: Any) -> Any:
    return {} if isinstance(allowed, dict) else allowed


def _update_table(table: MutableMapping[str, Any], needed: Data, allowed: Data) -> None:
    for key in [key for key in table if key not in allowed]:
        del table[key]
    for key, value in allowed.items():
        wanted = needed.get(key, _least(value))
        if key not in table:
            if key in needed:
                table[key] = _item(key, wanted, inline=isinstance(table, InlineTable))
        elif isinstance(table[key], Mapping) and isinstance(value, dict):
            _update_table(table[key], wanted, value)
        elif _is_table_list(value) and _is_table_list(table[key]):
            _update_table_list(table[key], wanted, value)
        elif not _says(_unwrapped(table[key]), wanted, value):
            table[key] = _item(key, wanted, inline=isinstance(table, InlineTable))


def _update_table_list(rows: Any, needed: list[Data], allowed: list[Data]) -> None:
    """Rows are matched by id, so that each keeps its own comment when a neighbour goes."""
    old, new = ([str(row.get("id")) for row in side] for side in (rows, allowed))
    for _, start, stop, new_start, new_stop in reversed(
        SequenceMatcher(a=old, b=new, autojunk=False).get_opcodes()
    ):
        shared = min(stop - start, new_stop - new_start)
        for offset in range(shared):
            position = new_start + offset
            row = rows[start + offset]
            keys = list(row)
            _update_table(row, needed[position], allowed[position])
            if isinstance(row, InlineTable) and list(row) != keys:
                rows[start + offset] = _inline(row.unwrap())  # mends the spacing
        for _ in range(stop - start - shared):
            del rows[start + shared]
        for row in reversed(needed[new_start + shared : new_stop]):
            rows.insert(start + shared, row if isinstance(rows, AoT) else _inline(row))


def _is_table_list(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, Mapping) for v in value)


def _unwrapped(item: Any) -> Any:
    return item.unwrap() if hasattr(item, "unwrap") else item


def _item(key: str, value: Any, inline: bool) -> Any:
    if isinstance(value, dict):
        if inline:
            return _inline(value)
        table = tomlkit.table(is_super_table=_is_table_list([*value.values()]))
        _update_table(table, value, value)
        return table
    if _is_table_list(value):
        rows = tomlkit.array()
        rows.extend(map(_inline, value))
        return rows.multiline(not inline)
    if key == "map" and isinstance(value, str):
        rows_text = value.replace("\\", "\\\\").replace('"', '\\"')
        return tomlkit.value(f'"""\n{rows_text}"""')
    return value


def _inline(data: Data) -> Any:
    table = tomlkit.inline_table()
    _update_table(table, data, data)
    # Spaces inside the braces match the bundled files.
    return tomlkit.value(f"{{ {table.as_string()[1:-1]} }}") if data else table
