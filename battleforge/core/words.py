"""Small helpers for messages."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_LISTED = 12


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    """`a, b and c`, cut short when the list is long."""
    words = [str(item) for item in items]
    if len(words) > MOST_LISTED:
        words[MOST_LISTED:] = [f"{len(words) - MOST_LISTED} more"]
    if len(words) <= 1:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def shortened(text: str, length: int) -> str:
    """Cut from the middle, since long names often differ only at the end."""
    tail = length // 3
    return (
        text if len(text) <= length else f"{text[: length - tail - 1]}…{text[len(text) - tail :]}"
    )


def nearest(word: object, choices: Iterable[str]) -> str | None:
    by_folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(str(word).casefold(), by_folded, n=1)
    return by_folded[close[0]] if close else None


def suggestion(word: object, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else all of them."""
    choices = list(choices)
    if close := nearest(word, choices):
        return f"Did you mean {close!r}?"
    if not choices:
        return "There are none to choose from."
    return f"Choose from {listed(map(repr, choices), 'or')}."
