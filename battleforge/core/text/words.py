"""Small helpers for messages."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches

MAX_DIGITS = 30  # of any whole number, even in a draft
TOO_LARGE = 10**MAX_DIGITS

MOST_LISTED = 12
MOST_CHOICES = 16  # so that every fixed set of words is shown whole


def listed(items: Iterable[object], conjunction: str = "and", most: int = MOST_LISTED) -> str:
    """`a, b and c`, cut short when the list is long."""
    words = [str(item) for item in items]
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most} more"]
    if len(words) <= 1:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def problems_text(problems: Sequence[str]) -> str:
    """How many there are, and the first."""
    return f"{counted(len(problems), 'problem')}: {shortened(problems[0].splitlines()[0], 160)}"


def shown(value: object) -> str:
    if isinstance(value, Mapping):
        return "a table"
    if isinstance(value, bool):
        return str(value).lower()
    return shortened(repr(value), 50)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def chance_in_words(chance: float, is_certain: bool) -> str:
    """In whole percent, but 0% and 100% only for what `is_certain` one way or the other."""
    if is_certain or 0.01 <= chance <= 0.99:
        return f"{chance:.0%}"
    return "<1%" if chance < 0.5 else ">99%"


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' and not noun.startswith('unit') else 'a'} {noun}"


def as_id(name: str) -> str:
    """`Border Watch` gives `border-watch`. It is empty if the name has no letter or digit."""
    return "-".join(only_letters(name.lower(), " ").split())


def only_letters(text: str, filler: str, also: str = "_") -> str:
    """With `filler` for all else. Unlike `\\w`, it keeps the vowel signs of Hindi or Thai."""
    return "".join(c if c in also or unicodedata.category(c)[0] in "LMN" else filler for c in text)


def joined(name: str, joint: str) -> str:
    """Without the spaces and dots that an id may not hold."""
    return re.sub(r"[\s.]+", joint, name.strip())


def duration(seconds: float) -> str:
    for size, unit in ((86_400, "day"), (3_600, "hour"), (60, "minute")):
        if seconds >= 2 * size:
            return counted(round(seconds / size), unit)
    return counted(round(seconds), "second")


def printable(text: str) -> str:
    """Without the control characters that no picture can show, and that XML refuses."""
    return re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", text)


def composed(text: str) -> str:
    """With each accent joined to its letter. Some keyboards and systems keep the two apart."""
    return unicodedata.normalize("NFC", text)


def plain_letters(text: str) -> str:
    """Composed, and without the full-width forms that East Asian keyboards type."""
    return unicodedata.normalize("NFKC", text)


def spelt_as(word: str, choices: Collection[str]) -> str:
    """The choice that is this word, however its accents are encoded; or else the word itself."""
    if word.isascii() or word in choices:
        return word
    return next((each for each in choices if composed(each) == composed(word)), word)


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def grid_change(before: str, after: str, arrow: str) -> str:
    """Two maps' sizes, or if those are the same, how many tiles differ."""
    was, now = before.splitlines(), after.splitlines()
    old, new = (f"{len(rows[0])}x{len(rows)}" for rows in (was, now))
    if old != new:
        return f"{old} {arrow} {new}"
    differing = sum(a != b for a, b in zip("".join(was), "".join(now), strict=False))
    return f"{counted(differing, 'tile')} changed"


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
    return f"Choose from {listed(map(repr, choices), 'or', MOST_CHOICES)}."
