"""Ids and names short enough for a token."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from battleforge.tactics.text.names import UnitName

LONGEST = 4
# What "assault", "titan" or "nightblade" would otherwise be cut to, and the like.
RUDE = frozenset({"ass", "cum", "fag", "jap", "nig", "poo", "sex", "tit"})


@lru_cache(maxsize=16)
def token_labels(*ids: str) -> Mapping[str, str]:
    """`raiders-2` is `ra2`. Beside `rangers-1`, they are `ri2` and `rn1`."""
    parts = {key: _stem_and_ending(key) for key in ids if len(key) > LONGEST}
    short = abbreviations((stem for stem, _ in parts.values()), 2)
    return {key: short[parts[key][0]] + parts[key][1] if key in parts else key for key in ids}


@lru_cache(maxsize=16)
def name_labels(*names: UnitName) -> Mapping[UnitName, str]:
    """`Red Pikeman` is `Pik`, since its colour gives the team, and `Pikeman 2` is `Pi2`."""
    alone = abbreviations((name.word for name in names), 3)
    numbered = abbreviations((name.word for name in names if name.number), 2)
    return {
        name: numbered[name.word] + name.number if name.number else alone[name.word]
        for name in names
    }


def abbreviations(words: Iterable[str], length: int) -> dict[str, str]:
    """The start of each. Where two start alike, the last letter is one that differs."""
    words, short = list(dict.fromkeys(words)), dict[str, str]()
    for word in words:
        start = word[: length - 1]
        rivals = [other for other in words if other != word and other.startswith(start)]
        later = [(at, letter) for at, letter in enumerate(word) if at >= len(start)]
        later.sort(key=lambda each: any(other[each[0] :][:1] == each[1] for other in rivals))
        choices = [start + letter for _, letter in later if letter.isalnum()] or [word[:length]]
        choices.sort(key=lambda each: each.lower() in RUDE)
        unused = (each for each in choices if each not in short.values())
        short[word] = next(unused, f"{start}{len(short)}")
    return short


def _stem_and_ending(key: str) -> tuple[str, str]:
    numbered = re.fullmatch(r"(.+?)[-_]?([0-9]{1,2})", key)
    return (numbered[1], numbered[2]) if numbered else (key[:-1], key[-1])
