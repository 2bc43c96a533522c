"""Ids short enough for a token."""

import re
from collections.abc import Mapping
from functools import lru_cache

LONGEST = 4


@lru_cache(maxsize=16)
def token_labels(*ids: str) -> Mapping[str, str]:
    """`raiders-2` is `ra2`. Beside `rangers-1`, they are `ri2` and `rn1`."""
    parts = {key: _stem_and_ending(key) for key in ids if len(key) > LONGEST}
    stems, short = list(dict.fromkeys(stem for stem, _ in parts.values())), dict[str, str]()
    for stem in stems:
        rivals = [other for other in stems if other != stem and other[0] == stem[0]]
        distinguishing = [
            stem[0] + letter
            for at, letter in enumerate(stem[1:], 1)
            if letter.isalnum() and all(other[at : at + 1] != letter for other in rivals)
        ]
        unused = (each for each in distinguishing if each not in short.values())
        short[stem] = next(unused, stem[:2])
    return {key: short[parts[key][0]] + parts[key][1] if key in parts else key for key in ids}


def _stem_and_ending(key: str) -> tuple[str, str]:
    numbered = re.fullmatch(r"(.+?)[-_]?([0-9]{1,2})", key)
    return (numbered[1], numbered[2]) if numbered else (key[:-1], key[-1])
