"""From TOML or JSON text to data, with errors that say how to mend the line."""

import json
import re
import tomllib

from battleforge.core.errors import FileFormatError
from battleforge.core.models import Data, shown

_USUAL_SLIPS = (
    ("[\\u2018-\\u201f]", 'Use straight quotes, as in "text".'),
    ("\\xa0", "Replace its non-breaking space with a plain one."),
    (r"[=:]\s*(True|False|TRUE|FALSE)", "Write true and false in small letters."),
    (r"[=:]\s*\(", "Write a list in square brackets, as in [1, 0]."),
    (r"""^[^"'=#]*[^\x00-\x7f]""", 'A key with letters beyond a to z needs quotes, as in "é".'),
    ("", "Look for a missing quote, comma or bracket, or a key given twice."),
)


def top_table(text: str, source: str, is_json: bool) -> Data:
    language = "JSON" if is_json else "TOML"
    try:
        data = (
            json.loads(text, object_pairs_hook=_without_repeats) if is_json else tomllib.loads(text)
        )
    except RecursionError:
        raise FileFormatError(f"{source} is nested too deeply to be a BattleForge file.") from None
    except ValueError as error:
        advice = _syntax_advice(text, str(error))
        raise FileFormatError(f"{source} is not valid {language}: {error}. {advice}") from None
    if not isinstance(data, dict):
        raise FileFormatError(f"{source}: expected a table of keys, but found {shown(data)}.")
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
