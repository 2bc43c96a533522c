"""From TOML or JSON text to data, with errors that say how to fix the line."""

import json
import pickle
import re
import tomllib
from functools import lru_cache
from typing import Any

from battleforge.core.errors import FileFormatError
from battleforge.core.text.words import MAX_DIGITS, shortened, shown

MAX_NESTING = 40  # tables and lists inside one another; no format needs more than 10
LONGEST_LINE_SHOWN = 120

# tomllib's time and memory grow with the square of a dotted key's length.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+[\w"'-]++[ \t]*+){500}""")
_COMMON_MISTAKES = (
    ("[\\u2018-\\u201f]", 'Use straight quotes, as in "text".'),
    ("\\xa0", "Replace its non-breaking space with a plain one."),
    (r"[=:]\s*(True|False|TRUE|FALSE)", "Write true and false in small letters."),
    (r"^\s*```", "Remove the lines of backquotes that came with the pasted text."),
    (r"^\s*(//|/\*)", "Remove the comment: JSON has none, and in TOML one starts with #."),
    (r"^\s*[\]}],?\s*$", "Look for a comma too many, or a quote or bracket too few, above it."),
    (r'"[^"]*\\[^"\\nrtu]', "Write a path with /, or any other backslash twice."),
    (r'^[^"#]*("[^"]*"[^"#]*)*//', "Remove the comment, or in TOML start it with #."),
    (r"^\s*[\w.-]+\s*:", "TOML has = after a key, and JSON has the key in quotes."),
    (r"=\s*\d+\s*-\s*\d+\s*($|[#,}])", "Write a range as a list, as in [10, 14]."),
    (r",\s*}", "Remove the comma before the }."),
    (r"^\s*\[?[\w.-]+ +[\w.-]+\s*[=\]]", "An id holds no spaces. Join its words with _."),
    (r"=\s*(?!true|false)[^\W\d]\w*\s*($|[#,}])", 'Put text in quotes, as in "text".'),
    (r"[=:]\s*\(", "Write a list in square brackets, as in [1, 0]."),
    (r"""^[^"'=#]*[^\x00-\x7f]""", 'A key with letters beyond a to z needs quotes, as in "é".'),
    ("", "Look for a missing quote, comma or bracket, here or just above, or a key given twice."),
)


def top_table(text: str, source: str, is_json: bool) -> dict[str, Any]:
    language = "JSON" if is_json else "TOML"
    if not is_json and _LONG_KEY.search(text):
        raise too_deep(source)
    try:
        if is_json:
            data = json.loads(text, object_pairs_hook=_without_repeats)
        else:
            data = pickle.loads(_parsed_toml(text))
    except RecursionError:
        raise too_deep(source) from None
    except ValueError as error:
        complaint = _placed(text, error)
        advice = _syntax_advice(text, complaint)
        raise FileFormatError(f"{source} is not valid {language}: {complaint}. {advice}") from None
    if not isinstance(data, dict):
        raise FileFormatError(f"{source}: expected a table of keys, but found {shown(data)}.")
    level: list[Any] = [data]
    for _ in range(MAX_NESTING):
        members = (each.values() if isinstance(each, dict) else each for each in level)
        level = [inner for each in members for inner in each if isinstance(inner, dict | list)]
    if level:
        raise too_deep(source)
    return data


@lru_cache(maxsize=32)
def _parsed_toml(text: str) -> bytes:
    """A catalog is read for each file that uses it. A pickle gives each reader a quick copy."""
    return pickle.dumps(tomllib.loads(text))


def too_deep(source: str) -> FileFormatError:
    return FileFormatError(
        f"{source} is nested too deeply: the limit is {MAX_NESTING} levels. Flatten it."
    )


def _syntax_advice(text: str, complaint: str) -> str:
    found = re.search(r"line (\d+),? column", complaint)
    line = text.split("\n")[int(found[1]) - 1] if found else ""
    advice = next(advice for pattern, advice in _COMMON_MISTAKES if re.search(pattern, line))
    return (
        f"The line is {shortened(line, LONGEST_LINE_SHOWN)!r}. {advice}" if line.strip() else advice
    )


def _placed(text: str, error: ValueError) -> str:
    """A parser's complaint, with the place where it gives none."""

    def at(position: int) -> str:
        line, column = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
        return f"(at line {line}, column {column})"

    complaint = str(error)
    if isinstance(error, _RepeatedKeyError):
        key = _first_repeat(text)
        return f"the key {key[1]} is given twice {at(key.start())}"
    if "int_max_str_digits" in complaint and (number := re.search(r"\d[\d_]{4300}", text)):
        return f"a number has over {MAX_DIGITS} digits {at(number.start())}"
    # A map whose closing quotes are missing runs on to the end.
    quotes = list(re.finditer("\"{3}|'{3}", text))
    end = quotes[-1].start() if len(quotes) % 2 else len(text.rstrip())
    return complaint.replace("(at end of document)", at(end))


class _RepeatedKeyError(ValueError):
    pass


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, Any]:
    if len(table := dict(pairs)) < len(pairs):
        raise _RepeatedKeyError
    return table


def _first_repeat(text: str) -> re.Match[str]:
    tables: list[set[str]] = []
    for token in re.finditer(r'("(?:[^"\\]|\\.)*+")(\s*:)?|[{}]', text):
        if token[0] == "{":
            tables.append(set())
        elif token[0] == "}":
            tables.pop()
        elif token[2] and (key := json.loads(token[1])) in tables[-1]:
            break
        elif token[2]:
            tables[-1].add(key)
    return token
