"""What to call the players of each band of skill."""

from collections.abc import Iterable, Mapping

from battleforge.core.text.words import listed

CHOSEN = "chosen"  # in place of a band, for bots that are of none
TRAINED, EXPERT = "trained", "expert"
WEAK_BANDS, GOOD_BANDS = ("random", "novice"), ("search", TRAINED, EXPERT)
_ADJECTIVES = {"greedy": "casual", "search": "careful"}  # the others go by their own names
_DESCRIPTIONS = {
    "random": "take any legal action",
    "novice": "overlook threats and options",
    "greedy": "take what looks best now",
    "search": "look ahead",
    "trained": "have learnt this design",
    "expert": "have learnt it and look ahead",
}
WEAKEST_FIRST = tuple(_DESCRIPTIONS)


def adjective(band: str) -> str:
    return _ADJECTIVES.get(band, band)


def band_label(band: str) -> str:
    """For a row, where the reader may want the name to pass to `bands=`."""
    if band == CHOSEN:
        return players_text([band])
    return f"{adjective(band)} ({band})" if band in _ADJECTIVES else band


def players_text(bands: Iterable[str], conjunction: str = "and") -> str:
    """Such as `casual and trained players`."""
    bands = list(bands)
    named = listed((adjective(band) for band in bands if band != CHOSEN), conjunction)
    parts = ["the chosen bots"] * (CHOSEN in bands) + [f"{named} players"] * bool(named)
    return f", {conjunction} ".join(parts)


def bands_text(bands: Iterable[str]) -> str:
    """How each plays."""
    return "; ".join(f"{players_text([band])} {_DESCRIPTIONS[band]}" for band in bands)


def verdicts_text(verdicts: Mapping[str, str]) -> str:
    """From each band's verdict: `met for casual players; missed for trained and expert players`."""
    return "; ".join(
        f"{verdict} for {players_text(band for band in verdicts if verdicts[band] == verdict)}"
        for verdict in dict.fromkeys(verdicts.values())
    )


def uncapitalised(sentence: str) -> str:
    """To follow words that say which players it is about."""
    return sentence[:1].lower() + sentence[1:]
