"""A list as JSON with a unit on each line, so that an edit gives a small diff."""

import json
from typing import Any

from battleforge.core.model.file_model import Data


def json_text(data: Data) -> str:
    return _spread(data, "") + "\n"


def _spread(value: Any, indent: str) -> str:
    if not value or not isinstance(value, dict | list) or "models" in value:
        return _on_one_line(value)
    inner = indent + "  "
    if isinstance(value, list):
        opening, lines, closing = "[", [_spread(item, inner) for item in value], "]"
    else:
        lines = [f"{_on_one_line(key)}: {_spread(item, inner)}" for key, item in value.items()]
        opening, closing = "{", "}"
    return f"{opening}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{closing}"


def _on_one_line(value: Any) -> str:
    if not value or not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    if not any(isinstance(item, dict) for item in value.values()):
        return f"{{ {json.dumps(value, ensure_ascii=False)[1:-1]} }}"
    return f"{{ {', '.join(f'{_on_one_line(k)}: {_on_one_line(v)}' for k, v in value.items())} }}"
