"""Which band a side played like, from what its turns gave away beside what each band's did."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from battleforge.analysis.statistics.intervals import RISK, Array
from battleforge.core.text.words import listed

CANNOT_TELL = "cannot tell"
SHUFFLES = 2_000


class JudgedTurn(NamedTuple):
    """Its chances are those of the team whose turn it was."""

    file: str
    team: str
    before: float
    after: float
    tries: Mapping[str, Sequence[float]]  # by band: the chance after each of its own turns instead


def given_away(turns: Sequence[JudgedTurn], band: str | None = None) -> Array:
    """In each turn: by the side itself, or on average by a band in its place."""
    return np.array([t.before - np.mean(t.tries[band] if band else t.after) for t in turns])


def could_be(turns: Sequence[JudgedTurn], band: str) -> bool:
    """Whether the side's turns pass for the band's, by a permutation test.

    Were it that band, its turn would be just one more try from each position. So its total should
    not stand out among the totals of one try picked at random from each. Unlike a test of the
    mean, that lets a single blunder count against a band which never makes one.
    """
    chances = np.array([[each.after, *each.tries[band]] for each in turns])
    scores = np.arcsin(np.sqrt(chances))  # so that a point counts for more near 0% and 100%
    rng, totals = np.random.default_rng(0), np.zeros(SHUFFLES)
    for row in scores - scores[:, :1]:
        totals += rng.choice(row, SHUFFLES)
    totals = totals.round(9)
    return bool(min(np.mean(totals <= 0), np.mean(totals >= 0)) > RISK / 2)


def played_like(turns: Sequence[JudgedTurn], bands: Sequence[str]) -> str:
    """`bands` are weakest first."""
    if places := [at for at, band in enumerate(bands) if not turns or could_be(turns, band)]:
        fitting = bands[places[0] : places[-1] + 1]  # a gap between two would be luck
        return CANNOT_TELL if len(fitting) == len(bands) else listed(fitting, "or")
    own = given_away(turns).mean()
    beaten = [band for band in bands if own < given_away(turns, band).mean()]
    others = [band for band in bands if band not in beaten]
    if beaten and others:
        return f"better than {beaten[-1]}, worse than {others[0]}"
    return "better than every band" if beaten else "worse than every band"
