"""How keys, values and tables are written when they are new."""

import re
from collections.abc import Iterator
from typing import Any

import tomlkit

from battleforge.core.model.fields import KeyPath
from battleforge.files.toml_text.layout import Key, Line, read_value
from battleforge.files.toml_text.matching import DOTTED_METRICS, in_catalog

_CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f]"


def key_text(*path: Key) -> str:
    return ".".join(tomlkit.key(step).as_string() for step in path if isinstance(step, str))


def value_text(path: KeyPath, value: Any, earlier: str = "", is_one_line: bool = False) -> str:
    """An inline table has its effects on its own line, as a card does."""
    if isinstance(value, dict):
        pairs = ", ".join(
            f"{key_text(k)} = {value_text((*path, k), v, '', is_one_line or k == 'effects')}"
            for k, v in value.items()
        )
        return f"{{ {pairs} }}" if value else "{}"
    if isinstance(value, list):
        items = [value_text((*path, at), item, "", is_one_line) for at, item in enumerate(value)]
        if value and isinstance(value[0], dict) and not is_one_line:
            return "[\n" + "".join(f"  {item},\n" for item in items) + "]"
        return f"[{', '.join(items)}]"
    if path == ("map",):
        return _map_text(value, earlier)
    is_one_line |= "\\n" in earlier and not earlier.startswith(('"""', "'"))
    if isinstance(value, str) and "\n" in value and path[-1] != "notes" and not is_one_line:
        return _script_text(value, earlier)
    return str(tomlkit.item(value).as_string())


def _script_text(script: str, earlier: str) -> str:
    """A line on each line, with the earlier one's quotes and start if they will do."""
    found = re.match(r"""("{3}|'{3})(\n?)""", earlier)
    quotes, start = found.groups() if found else ('"""', "\n")
    if quotes == '"""' or re.search(f"{quotes}|'$|{_CONTROLS}", script):
        quotes = '"""'
        script = re.sub(rf'\\|"(?=""|"?\Z)|{_CONTROLS}', _escaped, script)
    return quotes + ("\n" if script.startswith("\n") else start) + script + quotes


def _escaped(found: re.Match[str]) -> str:
    return f"\\{found[0]}" if found[0] in '\\"' else f"\\u{ord(found[0]):04x}"


def _map_text(rows: str, earlier: str) -> str:
    """A row on each line, with the indent of the earlier map, and its quotes if they will do."""
    found = re.fullmatch(r"""(?s)("{3}|'{3})(?:\\?\s*\n)?([ \t]*).*?(\s*)\1""", earlier)
    quotes, indent, ending = found.groups() if found else ('"""', "", "\n")
    if quotes == '"""' or quotes in rows:
        quotes, rows = '"""', rows.replace("\\", "\\\\").replace('"', '\\"')
    return quotes + "".join(f"\n{indent}{row}" for row in rows.split()) + ending + quotes


def pairs(path: KeyPath, value: Any, section: KeyPath, dotted: bool) -> Iterator[Line]:
    """`key = value` to stand under the heading `section`: one line, or one for each dotted key."""
    if isinstance(value, dict) and value and (dotted or path in DOTTED_METRICS):
        for key, inner in value.items():
            yield from pairs((*path, key), inner, section, dotted)
    else:
        names = key_text(*path[len(section) :])
        yield Line(path, key=names and f"{names} = ", value=read_value(value_text(path, value)))


def heading(path: KeyPath) -> Line:
    key = f"[[{key_text(*path)}]]" if isinstance(path[-1], int) else f"[{key_text(*path)}]"
    return Line(path, gap="\n\n", key=key)


def sections(path: KeyPath, table: dict[str, Any]) -> Iterator[Line]:
    """A table under its heading, and then the tables inside it under theirs."""
    inner = [key for key, value in table.items() if takes_heading((*path, key), value)]
    if path and (not inner or len(inner) < len(table)):
        yield heading(path)
    for key, value in table.items():
        if key not in inner:
            yield from pairs((*path, key), value, path, dotted=False)
    for key in inner:
        yield from sections((*path, key), table[key])


def takes_heading(path: KeyPath, value: object) -> bool:
    """A deck has one line, as has each row of a designer's table."""
    is_row = in_catalog(path)[:1] in (("tables",), ("heroes",)) and len(in_catalog(path)) > 2
    return isinstance(value, dict) and path not in DOTTED_METRICS and not is_row
